extends StackableState
## A state that checks the order of its hooks, and may ask the director for more work from each.

static var director: Node

var is_covered := false
## Godot does not let a script free a node whose method is running.
var is_running := false

var _is_on_stack := false


func on_state_pushed() -> void:
	_hook(not _is_on_stack, true, false)


func on_state_restored(_data: Dictionary) -> void:
	_hook(not _is_on_stack, true, false)


func on_state_popped() -> void:
	_hook(_is_on_stack, false, is_covered)


func on_state_deactivated() -> void:
	_hook(_is_on_stack and not is_covered, true, true)


func on_state_reactivated() -> void:
	_hook(_is_on_stack and is_covered, true, false)


func physics_process(_delta: float) -> void:
	_hook(_is_on_stack, true, is_covered)


func tick_state(_delta: float) -> void:
	_hook(_is_on_stack and not is_covered, true, false)


func _hook(is_expected: bool, is_on_stack: bool, covers: bool) -> void:
	if not is_expected:
		push_error("a hook came out of order")
	_is_on_stack = is_on_stack
	is_covered = covers
	if director != null and randi() % 4 == 0:
		is_running = true
		director.act()
		is_running = false
