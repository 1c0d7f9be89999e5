class_name BattleState
extends TurnState
## The bottom of the stack: hands out turns until one team has won.

const GAME_OVER := preload("res://game/states/game_over.tscn")


func on_state_pushed() -> void:
	blackboard.round = 1
	_start_turn(Unit.Team.HEROES)


func on_state_restored(_data: Dictionary) -> void:
	_publish_turn()


func _take_control() -> void:
	if is_battle_over():
		blackboard.is_victory = is_battle_won()
		replace_state(GAME_OVER.instantiate())
	elif blackboard.team == Unit.Team.HEROES:
		_start_turn(Unit.Team.MONSTERS)
	else:
		blackboard.round += 1
		_start_turn(Unit.Team.HEROES)


func _start_turn(team: Unit.Team) -> void:
	blackboard.team = team
	_publish_turn()
	PubSub.publish(GameEvent.TURN_STARTED, team)
	if team == Unit.Team.HEROES:
		push_state_to_stack(SelectState.new())
	else:
		push_state_to_stack(EnemyTurnState.new())


func _publish_turn() -> void:
	PubSub.publish_sticky(
		GameEvent.TURN_CHANGED, {round = blackboard.round, team = blackboard.team}
	)
