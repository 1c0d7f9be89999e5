class_name SelectState
extends TurnState
## The player's turn: lasts until every hero has acted, or the player ends it.


func _ready() -> void:
	super()
	PubSub.subscribe(GameEvent.END_TURN_REQUESTED, _on_end_turn_requested)


func _take_control() -> void:
	var cells: Array[Vector2i] = []
	for unit in get_ready_units(Unit.Team.HEROES):
		cells.append(unit.cell)
	if cells.is_empty() or is_battle_over():
		finish_state()
	else:
		prompt("Choose a hero.", cells)


func _on_tile_chosen(cell: Vector2i) -> void:
	var chosen := Board.blocker_at(cell) as Hero
	if chosen and not chosen.has_acted:
		hero = chosen
		push_state_to_stack(MoveState.new())


func _on_end_turn_requested() -> void:
	for unit in get_ready_units(Unit.Team.HEROES):
		unit.has_acted = true
	# The states above see that their hero is done, and finish in turn.
	push_state_to_stack(AnimationState.new())
