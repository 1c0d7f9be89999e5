extends DamageModifier
## Applies when an ally of the attacker stands next to the target.


func _applies_to(attacker: Unit, target: Unit) -> bool:
	for ally in target.get_enemies():
		if ally != attacker and Grid.distance(ally.cell, target.cell) == 1:
			return true
	return false
