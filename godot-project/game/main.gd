extends Node
## Starts the broker and opens the pause menu. The rest of the scene wires itself through the bus.

const MONSTER_RULES := "res://game/rules/monster_rules.json"
const PAUSE_MENU := preload("res://game/states/pause_menu.tscn")

@onready var _turns: PushdownAutomata = %Turns


func _ready() -> void:
	var broker: PubSubBroker = PubSub.create_broker()
	broker.load_rules(MONSTER_RULES)
	broker.start()
	PubSub.subscribe(GameEvent.PAUSE_REQUESTED, _on_pause_requested)

	if "--bot" in OS.get_cmdline_user_args():
		add_child(TacticsBot.new(_turns))


func _exit_tree() -> void:
	# Subscriptions end with their nodes, but sticky values would reach the next battle.
	PubSub.clear_sticky()


func _on_pause_requested() -> void:
	_turns.push_state_to_stack(PAUSE_MENU.instantiate())
