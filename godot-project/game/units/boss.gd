class_name Boss
extends Monster
## A monster that must fall for the heroes to win.

const GROUP := &"bosses"


func _init() -> void:
	super()
	death_event = GameEvent.BOSS_DIED
	add_to_group(GROUP)


func enrage() -> void:
	is_enraged = true
	PubSub.send(self, GameEvent.ENRAGED)


func die() -> void:
	remove_from_group(GROUP)
	super()
