class_name EnemyTurnState
extends TurnState
## The monsters all move, then attack one at a time.

var _have_moved := false


func on_state_saved() -> Dictionary:
	return {have_moved = _have_moved}


func on_state_restored(data: Dictionary) -> void:
	_have_moved = data.have_moved


func _take_control() -> void:
	if not _have_moved:
		_have_moved = true
		push_state_to_stack(ThinkState.new())
	elif is_battle_over() or not _attack_with_next_monster():
		finish_state()


func _attack_with_next_monster() -> bool:
	for monster: Monster in get_ready_units(Unit.Team.MONSTERS):
		monster.has_acted = true
		var target := monster.choose_target()
		if target:
			monster.attack(target)
			push_state_to_stack(AnimationState.new())
			return true
	return false
