extends Node
## Publishes its XP, without knowing who listens.

var _xp := 0


func _ready() -> void:
	PubSub.subscribe("critter_died", _on_critter_died)


func _on_critter_died(xp_reward: int) -> void:
	_xp += xp_reward
	PubSub.publish("xp_changed", _xp)
