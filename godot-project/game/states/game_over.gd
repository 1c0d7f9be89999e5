class_name GameOverState
extends MenuState
## Shows the outcome that the battle left on the blackboard.

@onready var _title: Label = %Title
@onready var _summary: Label = %Summary


func on_state_pushed() -> void:
	super()
	var is_victory: bool = blackboard.is_victory
	_title.text = "Victory" if is_victory else "Defeat"
	_title.modulate = Palette.GOLD if is_victory else Palette.RED
	_summary.text = (
		"The %s fell in round %d." % ["Lich" if is_victory else "party", blackboard.round]
	)
