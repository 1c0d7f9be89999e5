extends ProgressBar
## Follows the player's XP. Any Callable can listen, a built-in method too.


func _ready() -> void:
	PubSub.subscribe("xp_changed", set_value)
