extends Node
## Turns XP into levels for the whole party. It knows neither who gives XP nor who shows it.

const XP_PER_LEVEL := 10

var _total_xp := 0


func _ready() -> void:
	PubSub.subscribe(GameEvent.XP_GAINED, _on_xp_gained)
	PubSub.subscribe(GameEvent.SAVING, _on_saving)
	PubSub.subscribe(GameEvent.LOADING, _on_loading)
	_publish_progress()


func _get_level() -> int:
	return 1 + floori(float(_total_xp) / XP_PER_LEVEL)


func _publish_progress() -> void:
	var progress := {level = _get_level(), xp = _total_xp % XP_PER_LEVEL, xp_needed = XP_PER_LEVEL}
	PubSub.publish_sticky(GameEvent.PROGRESS_CHANGED, progress)


func _on_xp_gained(amount: int) -> void:
	var old_level := _get_level()
	_total_xp += amount
	_publish_progress()
	for level in range(old_level + 1, _get_level() + 1):
		PubSub.publish(GameEvent.LEVEL_GAINED, level)


func _on_saving(world: Dictionary) -> void:
	world.total_xp = _total_xp


func _on_loading(world: Dictionary) -> void:
	_total_xp = world.total_xp
	_publish_progress()
