extends RichTextLabel
## Tells the story of the battle, from the events that happen anyway.

const LINES: Dictionary[StringName, String] = {
	GameEvent.ATTACKED: "{who} attacks.",
	GameEvent.HEALED: "{who} heals by {data}.",
	GameEvent.WOUNDED: "{who} takes {data} damage.",
	GameEvent.HIT_BLOCKED: "{who} blocks the blow.",
	GameEvent.SUMMONED: "A {who} appears!",
	GameEvent.ENRAGED: "{who} is enraged!",
	GameEvent.CHEST_OPENED: "The chest is trapped!",
	GameEvent.ANY_DEATH: "{who} falls.",
}


func _ready() -> void:
	for filter in LINES:
		PubSub.add_receiver(self, "", filter, _on_piece_event.bind(LINES[filter]), {priority = 1})
	PubSub.subscribe(GameEvent.LEVEL_GAINED, _on_level_gained)
	PubSub.subscribe(GameEvent.ACHIEVEMENT_UNLOCKED, _on_achievement_unlocked)
	PubSub.subscribe(GameEvent.LOADING, clear)


func _on_piece_event(broadcast: PubSubBroadcast, line: String) -> void:
	var piece: Piece = broadcast.from
	var color := Palette.BLUE if piece is Hero else Palette.PAPER
	_add_line(line.format({who = piece.title, data = broadcast.data}), color)


func _on_level_gained(level: int) -> void:
	_add_line("The party is level %d!" % level, Palette.GREEN)


func _on_achievement_unlocked(title: String) -> void:
	_add_line("Achievement: %s" % title, Palette.GOLD)


func _add_line(line: String, color: Color) -> void:
	push_color(color)
	add_text(line + "\n")
	pop()
