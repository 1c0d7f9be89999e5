class_name AnimationState
extends StackableState
## Holds the turn until every animator is still, however many there are.


func on_state_pushed() -> void:
	await PubSub.publish_and_wait(GameEvent.FINISH_ANIMATIONS)
	# If the pause menu covers this state by now, the pop waits until the menu has closed.
	finish_state()


func on_state_restored(_data: Dictionary) -> void:
	# The rules have already acted, and a loaded board has nothing left to show.
	finish_state()
