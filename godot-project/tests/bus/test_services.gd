extends "res://tests/support/bus_case.gd"


func test_register_replace_and_unregister():
	same([bus.get_service(1), bus.has_service(1), bus.unregister_service(1)], [null, false, false])
	bus.register_service(1, self)
	bus.register_service("", false)
	same([bus.get_service(1.0), bus.get_service(&""), bus.has_service("")], [self, false, true])
	bus.register_service(1, "replaced")
	same(
		[bus.get_service(1), bus.unregister_service(1), bus.has_service(1)],
		["replaced", true, false]
	)


func test_a_ref_counted_is_kept_and_a_freed_node_is_absent():
	var node := Node.new()
	bus.register_service("kept", RefCounted.new())
	bus.register_service("freed", node)
	node.free()
	check(bus.get_service("kept") is RefCounted)
	same([bus.get_service("freed"), bus.has_service("freed")], [null, false])


func test_null_freed_objects_and_signals_are_no_services():
	bus.register_service(1, "former")
	for service in [null, freed_node(), ready]:
		bus.register_service(1, service)
		expect_error(["register_service", "service is"])
	same(bus.get_service(1), "former")


func test_clear_empties_everything_but_leaves_the_broker_stopped():
	bus.register_service(1, 1)
	bus.subscribe("k", note)
	bus.subscribe_instant("k", note)
	bus.add_receiver(self, "name", "*", func(): pass)
	bus.publish_sticky("kept", 1)
	bus.publish_async("k")
	var broker := bus.create_broker()
	broker.register("Node", "k", ear().receive)
	broker.start()
	bus.clear()
	var stats := bus.get_stats()
	same([stats.subscriptions, stats.services, stats.sticky, stats.pending], [0, 0, 0, 0])
	same(
		[bus.get_broker(), broker.is_running(), bus.remove_receiver("name")], [broker, false, false]
	)
	broker.start()
	bus.send(self, "k")
	expect_heard(["k"])
