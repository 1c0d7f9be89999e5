class_name MoveState
extends TurnState
## Moves the selected hero. It stays under the attack state, so going back can undo the move.

var _origin := Vector2i.ZERO


func _unhandled_input(event: InputEvent) -> void:
	if is_active_state() and event.is_action_pressed(&"back"):
		get_viewport().set_input_as_handled()
		finish_state()


func on_state_pushed() -> void:
	_begin_move()


func on_state_saved() -> Dictionary:
	return {origin = _origin}


func on_state_restored(data: Dictionary) -> void:
	_origin = data.origin


func _take_control() -> void:
	if hero.has_acted:
		finish_state()
	elif hero.cell != _origin:
		hero.walk([_origin])
		push_state_to_stack(AnimationState.new())
	else:
		var cells := hero.get_target_cells()
		cells.append_array(Board.find_paths(hero.cell, hero.speed).keys())
		prompt(
			"Choose a blue tile to move, a red one to act, or the %s to stay." % hero.title, cells
		)


func _on_tile_chosen(cell: Vector2i) -> void:
	var paths := Board.find_paths(hero.cell, hero.speed)
	var other_hero := Board.blocker_at(cell) as Hero
	if cell in paths:
		hero.walk(paths[cell])
		push_state_to_stack(AttackState.new())
	elif cell in hero.get_target_cells():
		hero.act_on(cell)
		push_state_to_stack(AnimationState.new())
	elif other_hero and not other_hero.has_acted:
		hero = other_hero
		_begin_move()


func _begin_move() -> void:
	_origin = hero.cell
	_take_control()
