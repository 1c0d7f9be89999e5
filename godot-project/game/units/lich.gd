class_name Lich
extends Boss
## A boss that raises the dead. The broker runs its rules after those of Monster and Boss.


func raise_skeletons(count: int) -> void:
	say("Rise, my servants!")
	var spawner: Spawner = PubSub.get_service(Spawner.SERVICE)
	for _skeleton in count:
		spawner.summon(&"skeleton", cell)
