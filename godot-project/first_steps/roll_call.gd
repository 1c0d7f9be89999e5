extends Button
## Polls the critters: an instant event returns every listener's reply.


func _pressed() -> void:
	var names: Array = PubSub.publish_instant("roll_call")
	PubSub.publish("message", "Present: %s" % (", ".join(names) if names else "nobody"))
