class_name AttackState
extends TurnState
## Lets the hero that has just moved attack a monster or open a chest.


func _unhandled_input(event: InputEvent) -> void:
	if is_active_state() and event.is_action_pressed(&"back"):
		get_viewport().set_input_as_handled()
		finish_state()


func on_state_pushed() -> void:
	# The hero is still walking.
	push_state_to_stack(AnimationState.new())


func _take_control() -> void:
	var cells := hero.get_target_cells()
	if cells.is_empty() or hero.has_acted:
		_stand_down()
	else:
		cells.append(hero.cell)
		prompt("Choose a target, or the %s again to wait." % hero.title, cells)


func _on_tile_chosen(cell: Vector2i) -> void:
	if cell == hero.cell:
		_stand_down()
	elif cell in hero.get_target_cells():
		hero.act_on(cell)
		replace_state(AnimationState.new())


func _stand_down() -> void:
	hero.has_acted = true
	finish_state()
