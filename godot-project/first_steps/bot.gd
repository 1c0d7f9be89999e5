extends BotInput
## Plays the scene when it is run with [code]-- --bot[/code]. Exits with 1 if a part did not react.

const EXPECTED_MESSAGES: Array[String] = [
	"Present: Critter, Critter2, Critter3, Critter4",
	"Critter: Avenge me!",
	"Achievement: Hat trick",
	"Present: Critter4",
]
const KILLS := 3

var _messages: Array[String] = []


func _ready() -> void:
	PubSub.subscribe("message", _on_message)
	var spawner: Node = get_parent().get_node(^"%Spawner")
	var roll_call: Button = get_parent().get_node(^"%RollCall")
	var xp_bar: ProgressBar = get_parent().get_node(^"%XpBar")

	# The containers lay out their children at the end of the first frame.
	await get_tree().process_frame
	await click_control(get_parent().get_node(^"%Chest"))
	await click_control(roll_call)
	for _kill in KILLS:
		await click_control(spawner.get_child(0))
	await click_control(roll_call)

	var survivor: Critter = spawner.get_child(0)
	print('The bar shows %d XP, and the last critter says "%s"' % [xp_bar.value, survivor.text])
	var has_reacted := xp_bar.value == KILLS * Critter.XP_REWARD and survivor.text == "Eek!"
	if has_reacted and EXPECTED_MESSAGES.all(_messages.has):
		get_tree().quit()
	else:
		printerr("Bot failed: the scene did not react as expected.")
		get_tree().quit(1)


func _on_message(line: String) -> void:
	_messages.append(line)
	print(line)
