class_name Chest
extends Piece
## A trapped chest. It finds the spawner as a service, so it needs no path to it.

const GROUP := &"chests"
const AMBUSHERS := 2

@export var closed_texture: Texture2D
@export var open_texture: Texture2D

var is_open := false:
	set(value):
		is_open = value
		sprite.texture = open_texture if is_open else closed_texture


func _ready() -> void:
	super()
	add_to_group(GROUP)
	PubSub.subscribe(GameEvent.SAVING, _on_saving)
	PubSub.subscribe(GameEvent.LOADING, _on_loading)


func open(hero: Unit) -> void:
	is_open = true
	PubSub.send(self, GameEvent.CHEST_OPENED)
	hero.heal(hero.max_health)
	hero.is_shielded = true

	var spawner: Spawner = PubSub.get_service(Spawner.SERVICE)
	for _ambusher in AMBUSHERS:
		spawner.summon(&"goblin", cell)


func _on_saving(world: Dictionary) -> void:
	world[get_path()] = is_open


func _on_loading(world: Dictionary) -> void:
	is_open = world[get_path()]
