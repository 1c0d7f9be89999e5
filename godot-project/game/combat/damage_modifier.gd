class_name DamageModifier
extends Node
## Changes the damage of the attacks that it applies to. Replies to an instant event come in
## priority order, so a bonus is added before rage multiplies it and armour is taken off last.

@export var priority := 0
@export var bonus := 0
@export var factor := 1.0


func _ready() -> void:
	PubSub.subscribe_instant(GameEvent.WHO_MODIFIES_DAMAGE, _on_asked, {priority = priority})


## Override to choose the attacks that are modified.
func _applies_to(_attacker: Unit, _target: Unit) -> bool:
	return true


func _modify(damage: int) -> int:
	return roundi(damage * factor) + bonus


func _on_asked(attacker: Unit, target: Unit) -> Callable:
	return _modify if _applies_to(attacker, target) else Callable()
