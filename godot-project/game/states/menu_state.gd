class_name MenuState
extends StackableState
## A state that is a scene, and pauses the game while it is on the stack.

@export var first_focus: Control


func _ready() -> void:
	first_focus.grab_focus()


func on_state_pushed() -> void:
	get_tree().paused = true


func on_state_restored(_data: Dictionary) -> void:
	get_tree().paused = true


func on_state_popped() -> void:
	get_tree().paused = false


func _on_restart_pressed() -> void:
	get_tree().paused = false
	get_tree().reload_current_scene()
