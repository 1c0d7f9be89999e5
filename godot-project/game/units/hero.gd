class_name Hero
extends Unit
## A unit that the player commands.

const HEALTH_PER_LEVEL := 2


func _ready() -> void:
	super()
	PubSub.subscribe(GameEvent.LEVEL_GAINED, _on_level_gained)


## The tiles that the hero can act on from where it stands.
func get_target_cells() -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for enemy in get_enemies():
		if can_reach(enemy):
			cells.append(enemy.cell)
	for chest: Chest in get_tree().get_nodes_in_group(Chest.GROUP):
		if not chest.is_open and Grid.distance(cell, chest.cell) == 1:
			cells.append(chest.cell)
	return cells


func act_on(target_cell: Vector2i) -> void:
	has_acted = true
	var target := Board.blocker_at(target_cell)
	if target is Chest:
		(target as Chest).open(self)
	else:
		attack(target as Unit)


func _on_level_gained() -> void:
	strength += 1
	max_health += HEALTH_PER_LEVEL
	heal(max_health)
