class_name Spawner
extends Node2D
## The parent of all units, offered as a service to whatever needs to make one.

const SERVICE := &"spawner"

@export var scenes: Dictionary[StringName, PackedScene] = {}


func _ready() -> void:
	PubSub.register_service(SERVICE, self)
	PubSub.subscribe(GameEvent.SAVING, _on_saving)
	PubSub.subscribe(GameEvent.LOADING, _on_loading)


## Adds a unit on the free tile nearest to [param near]. Returns null if that cell is walled in.
func summon(kind: StringName, near: Vector2i) -> Unit:
	for cell in Board.find_paths(near, Grid.BOUNDS.get_area()):
		if not Board.blocker_at(cell):
			var unit := _spawn(kind, cell)
			PubSub.send(unit, GameEvent.SUMMONED)
			return unit
	return null


func _spawn(kind: StringName, cell: Vector2i) -> Unit:
	var unit: Unit = scenes[kind].instantiate()
	unit.position = Grid.center_of(cell)
	add_child(unit, true)
	return unit


func _on_saving(world: Dictionary) -> void:
	world.units = []
	for unit: Unit in get_children():
		if not unit.is_queued_for_deletion():
			world.units.append({kind = unit.kind, cell = unit.cell, stats = unit.save_stats()})


func _on_loading(world: Dictionary) -> void:
	for unit in get_children():
		# Removing it now frees its name, by which the blackboard knows the selected hero.
		remove_child(unit)
		unit.queue_free()
	for saved: Dictionary in world.units:
		_spawn(saved.kind, saved.cell).restore_stats(saved.stats)
