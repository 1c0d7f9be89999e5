extends Node
## Quits with live lambdas, full queues, waits, rules and states. No wait may resume.

signal never


func _ready():
	var captured := RefCounted.new()
	var own_bus := PubSubBus.new()
	add_child(own_bus)
	for bus in [PubSub, own_bus]:
		bus.subscribe("k", func(): return captured)
		bus.add_receiver(self, "", "*", func(_bc): return captured)
		bus.register_service(1, func(): return captured)
		bus.publish_sticky("kept", func(): return captured)
		bus.create_broker().register("Node", "k", func(): return captured)
		bus.get_broker().start()
		bus.forward(never)
		bus.send(self, "k")
		bus.subscribe("again", func(): bus.publish_deferred("again", func(): return captured))
		bus.publish_deferred("again")
		for event in 100_000:
			bus.publish_async("k", captured)
	wait()
	var pda := PushdownAutomata.new()
	add_child(pda)
	pda.push_state_to_stack(StackableState.new())
	pda.get_active_state().replace_state(StackableState.new())
	await get_tree().process_frame
	await get_tree().process_frame
	print("ok")
	get_tree().quit()


static func wait():
	await PubSub.wait_for("nothing", 1000.0)
	push_error("a wait resumed at quit")
