extends Node
## Each achievement is a receiver that returns true once it is earned, which removes it. No other
## script knows that achievements exist.

const CARNAGE_DEATHS := 3

var _deaths_this_turn := 0


func _ready() -> void:
	PubSub.add_receiver(self, "first_blood", GameEvent.ANY_DEATH, _check_first_blood)
	PubSub.add_receiver(self, "carnage", GameEvent.ANY_DEATH, _check_carnage)
	PubSub.add_receiver(self, "curiosity", GameEvent.CHEST_OPENED, _check_curiosity)
	PubSub.subscribe(GameEvent.TURN_CHANGED, _on_turn_changed)


func _check_first_blood(broadcast: PubSubBroadcast) -> bool:
	if broadcast.from is not Monster:
		return false
	_unlock("First blood", "Defeat a monster")
	return true


func _check_carnage(_broadcast: PubSubBroadcast) -> bool:
	_deaths_this_turn += 1
	if _deaths_this_turn < CARNAGE_DEATHS:
		return false
	_unlock("Carnage", "See %d fall in one turn" % CARNAGE_DEATHS)
	return true


func _check_curiosity(_broadcast: PubSubBroadcast) -> bool:
	_unlock("Curiosity", "Spring a trap")
	return true


func _unlock(title: String, description: String) -> void:
	# Deferred, so that the log tells of the deed before its reward.
	PubSub.publish_deferred(GameEvent.ACHIEVEMENT_UNLOCKED, title, description)


func _on_turn_changed() -> void:
	_deaths_this_turn = 0
