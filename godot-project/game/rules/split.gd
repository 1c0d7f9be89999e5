extends RefCounted
## A wounded slime gives half of its health to a new one.

const MIN_HEALTH := 4


static func run(slime: Monster, _broadcast: PubSubBroadcast) -> void:
	if slime.health < MIN_HEALTH:
		return
	var spawner: Spawner = PubSub.get_service(Spawner.SERVICE)
	var twin := spawner.summon(slime.kind, slime.cell)
	if twin:
		twin.health = floori(slime.health / 2.0)
		slime.health -= twin.health
		slime.say("Blorp!")
