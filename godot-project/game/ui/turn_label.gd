extends Label
## Shows whose turn it is. The event is sticky, so the copy in the pause menu, which is made long
## after the turn began, is right from its first frame.


func _ready() -> void:
	PubSub.subscribe(GameEvent.TURN_CHANGED, _on_turn_changed)


func _on_turn_changed(turn: Dictionary) -> void:
	var is_players_turn: bool = turn.team == Unit.Team.HEROES
	text = "Round %d  ·  %s" % [turn.round, "Your turn" if is_players_turn else "Monsters' turn"]
	modulate = Palette.BLUE if is_players_turn else Palette.RED
