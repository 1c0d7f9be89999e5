class_name Unit
extends Piece
## A fighter's rules. It reports what it does on the bus, and knows nothing of who shows it.

## For the unit's own view: between a parent and its child, a plain signal is the simpler tool.
signal changed

enum Team { HEROES, MONSTERS }

const GROUPS: Dictionary[Team, StringName] = {Team.HEROES: &"heroes", Team.MONSTERS: &"monsters"}
const SAVED_STATS: Array[StringName] = [
	&"max_health", &"health", &"strength", &"has_moved", &"has_acted", &"is_shielded", &"is_enraged"
]

## The unit's key in [member Spawner.scenes].
@export var kind := &""
@export var max_health := 5
@export var strength := 2
@export var speed := 3
@export var reach := 1

var team := Team.HEROES
var death_event := GameEvent.HERO_DIED
var has_moved := false
var has_acted := false:
	set(value):
		has_acted = value
		changed.emit()
var is_shielded := false:
	set(value):
		is_shielded = value
		changed.emit()
var is_enraged := false:
	set(value):
		is_enraged = value
		changed.emit()

@onready var health := max_health:
	set(value):
		health = clampi(value, 0, max_health)
		changed.emit()


func _ready() -> void:
	super()
	add_to_group(GROUPS[team])
	PubSub.subscribe(GameEvent.TURN_STARTED, _on_turn_started)
	PubSub.subscribe(GameEvent.HIT, _on_hit, {from = self})


func get_enemies() -> Array[Unit]:
	var enemy_team := Team.MONSTERS if team == Team.HEROES else Team.HEROES
	var enemies: Array[Unit] = []
	enemies.assign(get_tree().get_nodes_in_group(GROUPS[enemy_team]))
	return enemies


func can_reach(target: Unit) -> bool:
	return Grid.distance(cell, target.cell) <= reach


func walk(path: Array) -> void:
	has_moved = true
	if not path.is_empty():
		cell = path.back()
		PubSub.send(self, GameEvent.WALKED, path)


func attack(target: Unit) -> void:
	var damage := strength
	for modify: Callable in PubSub.publish_instant(GameEvent.WHO_MODIFIES_DAMAGE, self, target):
		if modify.is_valid():
			damage = modify.call(damage)
	PubSub.send(self, GameEvent.ATTACKED, target)
	PubSub.send(target, GameEvent.HIT, maxi(damage, 1))


func heal(amount: int) -> void:
	var healed := mini(amount, max_health - health)
	if healed > 0:
		health += healed
		PubSub.send(self, GameEvent.HEALED, healed)


func die() -> void:
	remove_from_group(GROUPS[team])
	queue_free()
	PubSub.send(self, death_event)


func save_stats() -> Dictionary:
	var stats := {}
	for stat in SAVED_STATS:
		stats[stat] = get(stat)
	return stats


func restore_stats(stats: Dictionary) -> void:
	for stat in SAVED_STATS:
		set(stat, stats[stat])


func _on_turn_started() -> void:
	has_moved = false
	has_acted = false


func _on_hit(amount: int) -> void:
	health -= amount
	if health > 0:
		PubSub.send(self, GameEvent.WOUNDED, amount)
	else:
		die()
