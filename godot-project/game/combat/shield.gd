extends Node
## Stops one hit. It hears the hit before its unit does and marks it handled, so neither the unit
## nor any broker rule learns of it.

## Whether the shield comes back at the start of each of its unit's turns.
@export var recharges := false

@onready var _unit: Unit = owner


func _ready() -> void:
	PubSub.add_receiver(self, "", GameEvent.HIT, _on_hit, {from = _unit, priority = 10})
	if recharges:
		PubSub.subscribe(GameEvent.TURN_STARTED, _on_turn_started)


func _on_hit(broadcast: PubSubBroadcast) -> void:
	if _unit.is_shielded:
		_unit.is_shielded = false
		broadcast.handled = true
		PubSub.send(_unit, GameEvent.HIT_BLOCKED)


func _on_turn_started(team: Unit.Team) -> void:
	if team == _unit.team:
		_unit.is_shielded = true
