extends HBoxContainer
## Offers itself as a service.

const CRITTER := preload("critter.tscn")


func _ready() -> void:
	PubSub.register_service("spawner", self)


func spawn_critter() -> void:
	add_child(CRITTER.instantiate(), true)
