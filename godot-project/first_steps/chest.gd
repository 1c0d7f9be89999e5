extends Button
## Finds the spawner by name, wherever it is in the tree.

const CritterSpawner := preload("spawner.gd")


func _pressed() -> void:
	var spawner: CritterSpawner = PubSub.get_service("spawner")
	spawner.spawn_critter()
	PubSub.publish("message", "A critter jumps out of the chest!")
