extends RefCounted
## A boss shrugs off wounds until it is down to half of its health.


static func run(boss: Boss, _broadcast: PubSubBroadcast) -> void:
	if boss.is_enraged:
		return
	if boss.health * 2 <= boss.max_health:
		boss.enrage()
	else:
		boss.say("Is that all?")
