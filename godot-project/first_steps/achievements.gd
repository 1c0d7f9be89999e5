extends Node
## Counts every event whose name ends in "_died".

const DEATHS_NEEDED := 3

var _deaths := 0


func _ready() -> void:
	PubSub.add_receiver(self, "hat_trick", "*_died", _on_anything_died)


## Returning true removes the receiver, so the achievement is earned once.
func _on_anything_died(_broadcast: PubSubBroadcast) -> bool:
	_deaths += 1
	if _deaths < DEATHS_NEEDED:
		return false
	PubSub.publish("message", "Achievement: Hat trick")
	return true
