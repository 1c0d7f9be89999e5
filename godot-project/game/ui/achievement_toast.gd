extends Label
## Shows the latest achievement for a moment.

var _tween: Tween


func _ready() -> void:
	modulate.a = 0.0
	PubSub.subscribe(GameEvent.ACHIEVEMENT_UNLOCKED, _on_achievement_unlocked)


func _on_achievement_unlocked(title: String, description: String) -> void:
	text = "%s  ·  %s" % [title, description]
	if _tween:
		_tween.kill()
	_tween = create_tween()
	_tween.tween_property(self, "modulate:a", 1.0, 0.2)
	_tween.tween_property(self, "modulate:a", 0.0, 0.5).set_delay(2.5)
