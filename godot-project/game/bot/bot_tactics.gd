class_name BotTactics
extends RefCounted
## Chooses where the bot clicks: the chest when hurt, else the weakest monster, from afar.

var _random := RandomNumberGenerator.new()


func _init(random_seed: int) -> void:
	_random.seed = random_seed


func choose_hero(heroes: Array[Unit]) -> Vector2i:
	return heroes[_random.randi() % heroes.size()].cell


func choose_move(hero: Hero) -> Vector2i:
	var best := hero.cell
	var lowest_cost := INF
	for cell in Board.find_paths(hero.cell, hero.speed):
		var cost := _cost_of(hero, cell) + _random.randf()
		if cost < lowest_cost:
			best = cell
			lowest_cost = cost
	return best


func choose_target(hero: Hero) -> Vector2i:
	var weakest: Unit = null
	for cell in hero.get_target_cells():
		var monster := Board.blocker_at(cell) as Unit
		if not monster:
			return cell
		if not weakest or monster.health < weakest.health:
			weakest = monster
	return weakest.cell


func _cost_of(hero: Hero, cell: Vector2i) -> float:
	for chest: Chest in hero.get_tree().get_nodes_in_group(Chest.GROUP):
		if (
			hero.health < hero.max_health
			and not chest.is_open
			and Grid.distance(cell, chest.cell) == 1
		):
			return -1.0
	var nearest := Grid.BOUNDS.get_area()
	for monster in hero.get_enemies():
		nearest = mini(nearest, Grid.distance(cell, monster.cell))
	return hero.reach - nearest if nearest <= hero.reach else nearest
