class_name Monster
extends Unit
## A unit that plays itself. How it reacts to a wound is in rules/monster_rules.json.

## Broker rules filter on this.
@export var race := ""
@export var xp_reward := 3
## An unhurt monster stays put until a hero is this near.
@export var sight := 6


func _init() -> void:
	team = Team.MONSTERS
	death_event = GameEvent.MONSTER_DIED


func _ready() -> void:
	super()
	PubSub.subscribe(GameEvent.MONSTERS_THINK, _on_monsters_think)


func say(text: String) -> void:
	PubSub.send(self, GameEvent.SPOKE, text)


## The weakest hero in reach, or null.
func choose_target() -> Unit:
	var weakest: Unit = null
	for hero in get_enemies():
		if can_reach(hero) and (not weakest or hero.health < weakest.health):
			weakest = hero
	return weakest


func die() -> void:
	super()
	PubSub.publish(GameEvent.XP_GAINED, xp_reward)


func _on_monsters_think() -> void:
	var is_alert := health < max_health or _distance_to_heroes(cell) <= sight
	if has_moved or not is_alert:
		return
	var paths := Board.find_paths(cell, Grid.BOUNDS.get_area())
	var goal := cell
	for candidate in paths:
		if maxi(_distance_to_heroes(candidate), reach) < _distance_to_heroes(goal):
			goal = candidate
	walk(paths[goal].slice(0, speed))


func _distance_to_heroes(from: Vector2i) -> int:
	var nearest := Grid.BOUNDS.get_area()
	for hero in get_enemies():
		nearest = mini(nearest, Grid.distance(from, hero.cell))
	return nearest
