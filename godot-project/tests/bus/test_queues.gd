extends "res://tests/support/bus_case.gd"


func test_async_notes_the_present_listeners_and_delivers_one_per_call():
	var ears := [ear("a"), ear("gone"), ear("removed"), ear("b")]
	for each in ears:
		bus.subscribe("k", each.hear)
	bus.publish_async("k")
	bus.subscribe("k", note)
	same([bus.get_pending_count(), heard], [4, []])
	ears[1].free()
	bus.unsubscribe(ears[2])
	same([bus.process(), heard.duplicate()], [true, ["a"]])
	same([bus.process(), bus.process(), bus.get_pending_count()], [true, false, 0])
	expect_heard(["a", "b"])


func test_a_budget_makes_at_least_one_delivery_and_leaves_later_arrivals():
	bus.subscribe("k", func(): OS.delay_usec(300))
	bus.subscribe("again", func(): bus.publish_async("again"))
	for key in ["k", "k", "k", "again"]:
		bus.publish_async(key)
	same([bus.process_for(0), bus.process_for(100), bus.process_for(1 << 62)], [1, 1, 2])
	same(bus.get_pending_count(), 1)
	same(bus.process_for(-1), 0)
	expect_error(["process_for", "-1"])


func test_the_bus_spends_its_own_budget_even_when_paused_and_frozen():
	get_tree().paused = true
	Engine.time_scale = 0.0
	bus.subscribe("k", note)
	bus.publish_async("k", 1)
	await frames(2)
	expect_heard([])
	bus.async_budget_usec = 1000
	bus.publish_deferred("k", 2)
	await frames(2)
	expect_heard([2, 1])
	bus.async_budget_usec = -5
	expect_error(["async_budget_usec", "-5"])
	same(bus.async_budget_usec, 1000)


func test_deferred_events_come_later_this_frame_and_their_offspring_in_the_next():
	await frames()
	var start := Engine.get_process_frames()
	var other: PubSubBus = own(PubSubBus.new())
	bus.publish_deferred("k", 0)
	bus.publish_deferred("k", 10)
	var relay := func(number):
		note([number, Engine.get_process_frames() - start])
		if number < 2:
			(other if number == 0 else bus).publish_deferred("k", number + 1)
	bus.subscribe("k", relay)
	other.subscribe("k", relay)
	expect_heard([])
	await frames(4)
	expect_heard([[0, 0], [10, 0], [1, 1], [2, 2]])


func test_full_queues_refuse_whole_events():
	for listener in 1000:
		bus.subscribe("k", note.bind(listener))
	for event in 1000:
		bus.publish_async("k")
	bus.publish_async("k")
	expect_error(["publish_async", "1000000"])
	same(bus.get_pending_count(), 1_000_000)
	for event in 1_000_001:
		bus.publish_deferred(1)
	expect_error(["publish_deferred", "1000000"])
	bus.clear()
	await frames()
	same([bus.get_pending_count(), bus.process(), heard], [0, false, []])
