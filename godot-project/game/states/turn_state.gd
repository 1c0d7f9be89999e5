class_name TurnState
extends StackableState
## A step of the battle. It decides what to do each time it comes to the top of the stack, so it
## carries on alike after an animation, the pause menu or a load.

## The selected hero. The blackboard holds its path, as a node cannot be saved.
var hero: Hero:
	get:
		return get_node(blackboard.hero_path)
	set(value):
		blackboard.hero_path = value.get_path()


func _ready() -> void:
	# Covered states stay subscribed, but only the top one hears the player.
	PubSub.subscribe(GameEvent.TILE_CHOSEN, _on_tile_chosen, {when = is_active_state})


func on_state_pushed() -> void:
	_take_control()


func on_state_reactivated() -> void:
	_take_control()


func on_state_deactivated() -> void:
	prompt("")


func on_state_popped() -> void:
	prompt("")


func prompt(hint: String, cells: Array[Vector2i] = []) -> void:
	PubSub.publish_sticky(GameEvent.HINT_CHANGED, hint)
	PubSub.publish(GameEvent.TILES_MARKED, cells)


func is_battle_won() -> bool:
	return not get_tree().has_group(Boss.GROUP)


func is_battle_over() -> bool:
	return is_battle_won() or not get_tree().has_group(Unit.GROUPS[Unit.Team.HEROES])


## The units of [param team] that have yet to act this turn.
func get_ready_units(team: Unit.Team) -> Array[Unit]:
	var units: Array[Unit] = []
	for unit: Unit in get_tree().get_nodes_in_group(Unit.GROUPS[team]):
		if not unit.has_acted:
			units.append(unit)
	return units


## Override to act on becoming the top state.
func _take_control() -> void:
	pass


## Override to act on a click or a key press on a tile.
func _on_tile_chosen(_cell: Vector2i) -> void:
	pass
