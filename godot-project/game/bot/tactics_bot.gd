class_name TacticsBot
extends Node
## Plays a whole match when the game is run with [code]-- --bot[/code], and checks a mid-turn save
## and load on the way. Exits with 1 if the match does not end or the load does not restore.

const SEED := 1
const SAVE_ROUND := 2
const HEADLESS_TIME_SCALE := 30.0
const TIME_LIMIT_SECONDS := 180.0

var _turns: PushdownAutomata
var _input := BotInput.new()
var _tactics := BotTactics.new(SEED)
var _saved := {}
var _has_loaded := false

@onready var _save_game: SaveGame = PubSub.get_service(SaveGame.SERVICE)


func _init(turns: PushdownAutomata) -> void:
	_turns = turns
	process_mode = PROCESS_MODE_ALWAYS
	add_child(_input)


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		Engine.time_scale = HEADLESS_TIME_SCALE
	# Leave the player's own save alone.
	_save_game.path = "user://bot_%d.save" % OS.get_process_id()
	PubSub.add_receiver(self, "", "*_died|chest_opened|enraged|hit_blocked", _on_piece_event)

	var failure := await _play()
	if _save_game.exists():
		DirAccess.remove_absolute(_save_game.path)
	if failure:
		printerr("Bot failed: ", failure)
	get_tree().quit(1 if failure else 0)


## Returns what went wrong, or an empty string.
func _play() -> String:
	await _input.press_key(KEY_F3)
	while _turns.get_active_state() is not GameOverState:
		if Time.get_ticks_msec() > TIME_LIMIT_SECONDS * 1000.0:
			return "the match did not finish."
		var state: StackableState = _turns.get_active_state()
		if state is AttackState and _saved.is_empty() and _turns.blackboard.round >= SAVE_ROUND:
			await _save()
		elif state is SelectState and _is_time_to_load():
			if not await _load():
				return "loading did not restore the saved game."
		else:
			await _take_step(state as TurnState)
	_report("Victory" if _turns.blackboard.is_victory else "Defeat")
	return "" if _has_loaded else "the match ended before a save was loaded."


func _take_step(state: TurnState) -> void:
	if state is SelectState:
		await _click(_tactics.choose_hero(state.get_ready_units(Unit.Team.HEROES)))
	elif state is MoveState:
		await _click(_tactics.choose_move(state.hero))
	elif state is AttackState:
		await _click(_tactics.choose_target(state.hero))
	else:
		await get_tree().process_frame


func _is_time_to_load() -> bool:
	return not _has_loaded and not _saved.is_empty() and _turns.blackboard.round > SAVE_ROUND


func _save() -> void:
	await _use_pause_menu(^"%Save")
	_saved = _save_game.capture()
	_report("Saved mid-turn")
	await _input.press_key(KEY_ESCAPE)


func _load() -> bool:
	await _use_pause_menu(^"%Load")
	_has_loaded = _save_game.capture() == _saved
	if _has_loaded:
		_report("Loaded: the stack and the board are as saved")
	await _input.press_key(KEY_ESCAPE)
	return _has_loaded


func _use_pause_menu(button: NodePath) -> void:
	await _input.press_key(KEY_ESCAPE)
	await _input.click_control(_turns.get_active_state().get_node(button))


func _click(cell: Vector2i) -> void:
	await _input.click_world(Grid.center_of(cell))


func _report(line: String) -> void:
	print("Round %d: %s" % [_turns.blackboard.round, line])


func _on_piece_event(broadcast: PubSubBroadcast) -> void:
	_report("%s (%s)" % [broadcast.title, (broadcast.from as Piece).title])
