class_name ThinkState
extends TurnState
## Lets the monsters find their paths a few per frame, so that a crowd causes no stutter.

const BUDGET_USEC := 2000


func tick_state(_delta: float) -> void:
	PubSub.process_for(BUDGET_USEC)
	if PubSub.get_pending_count() == 0:
		replace_state(AnimationState.new())


func _take_control() -> void:
	# A load replaces the monsters, so ask again after the menu. Those that have moved decline.
	PubSub.publish_async(GameEvent.MONSTERS_THINK)
