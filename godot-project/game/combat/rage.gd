extends DamageModifier
## Applies to the attacks of any enraged unit.


func _applies_to(attacker: Unit, _target: Unit) -> bool:
	return attacker.is_enraged
