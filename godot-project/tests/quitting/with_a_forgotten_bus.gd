extends Node
## A bus that is freed late, with the tree's metadata, still holds a lambda at quit.


class Keeper:
	var bus := PubSubBus.new()

	func _notification(what):
		if what == NOTIFICATION_PREDELETE:
			bus.free()


func _ready():
	var keeper := Keeper.new()
	keeper.bus.subscribe("k", func(): pass)
	keeper.bus.publish_async("k", func(): pass)
	get_tree().root.tree_exited.connect(keeper.bus.publish_deferred.bind("k"))
	get_tree().set_meta(&"keeper", keeper)
	print("ok")
	get_tree().quit()
