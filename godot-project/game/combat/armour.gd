extends DamageModifier
## Applies to attacks on its unit.


func _applies_to(_attacker: Unit, target: Unit) -> bool:
	return target == owner
