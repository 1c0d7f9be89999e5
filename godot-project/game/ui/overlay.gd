extends CanvasLayer
## Shows the state stack and the latest events.

const MAX_EVENTS := 16
## Sent at every step, these would crowd out the rest.
const HIDDEN_EVENTS: Array[StringName] = [
	GameEvent.TILE_HOVERED, GameEvent.TILES_MARKED, GameEvent.HINT_CHANGED
]

@export var turns: PushdownAutomata

var _events: Array[String] = []

@onready var _stack_label: Label = %Stack
@onready var _events_label: Label = %Events


func _ready() -> void:
	turns.active_state_changed.connect(_show_stack.unbind(1))
	# First in line, to see the events that a later listener marks handled.
	PubSub.add_receiver(self, "overlay", "*", _on_any_event, {priority = 100})


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"toggle_overlay"):
		visible = not visible


func _show_stack() -> void:
	var names: Array[String] = []
	for state: StackableState in turns.state_stack:
		var script: Script = state.get_script()
		names.push_front(script.get_global_name())
	_stack_label.text = "\n".join(names)


func _on_any_event(broadcast: PubSubBroadcast) -> void:
	if broadcast.title in HIDDEN_EVENTS:
		return
	var line: String = broadcast.title
	if broadcast.from is Piece:
		line += "  ·  %s" % (broadcast.from as Piece).title
	_events.push_front(line)
	if _events.size() > MAX_EVENTS:
		_events.pop_back()
	_events_label.text = "\n".join(_events)
