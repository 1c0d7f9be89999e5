extends Node2D
## Turns the mouse and the keyboard into the same two events, so the states handle only those.

const STEPS: Dictionary[StringName, Vector2i] = {
	&"ui_left": Vector2i.LEFT,
	&"ui_right": Vector2i.RIGHT,
	&"ui_up": Vector2i.UP,
	&"ui_down": Vector2i.DOWN,
}

@onready var _cell := Grid.cell_at(position)


func _ready() -> void:
	PubSub.publish_sticky(GameEvent.TILE_HOVERED, _cell)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		var local_event: InputEventMouse = make_input_local(event)
		if not _move_to(Grid.cell_at(transform * local_event.position)):
			return
	for action in STEPS:
		if event.is_action_pressed(action, true):
			_move_to(_cell + STEPS[action])
	if event.is_action_pressed(&"choose"):
		PubSub.publish(GameEvent.TILE_CHOSEN, _cell)


func _move_to(cell: Vector2i) -> bool:
	if not Grid.BOUNDS.has_point(cell):
		return false
	if cell != _cell:
		_cell = cell
		position = Grid.center_of(cell)
		PubSub.publish_sticky(GameEvent.TILE_HOVERED, cell)
	return true
