extends "res://tests/support/bus_case.gd"


func test_subscribers_are_listed_in_delivery_order():
	var listener := ear()
	var id := bus.subscribe("key", listener)
	bus.subscribe_pattern("k*", note, {priority = 2, owner = listener})
	bus.add_receiver(self, "named", "*y", note)
	bus.subscribe("", note)
	bus.subscribe("other", note)
	var gone := ear()
	bus.subscribe("key", gone)
	gone.queue_free()
	var listed := bus.get_subscribers("key")
	same(listed.map(func(each): return each.kind), ["pattern", "exact", "receiver", "all"])
	same(listed[1].values(), [id, "exact", listener, listener, "", "key", 0])
	same(listed[0].values().slice(2), [note, listener, "", "k*", 2])
	same([listed[2].name, listed[2].owner], ["named", self])


func test_stats():
	bus.subscribe("k", note)
	bus.subscribe("", note)
	bus.register_service(1, 1)
	bus.publish_sticky("k", 1)
	bus.publish_async("k")
	bus.process()
	var expected := {
		subscriptions = 2, services = 1, sticky = 1, pending = 1, published = 2, delivered = 3
	}
	same(bus.get_stats(), expected)


func test_a_trace_shows_who_heard_what_with_causes_first():
	var listener := ear()
	listener.name = "Ear"
	listener.then = bus.publish.bind(7, [1, "a"])
	bus.subscribe("outer", listener.hear)
	bus.publish("outer")
	bus.start_trace()
	bus.send(self, "outer", "text")
	bus.publish_async("unheard")
	bus.stop_trace()
	bus.publish("outer")
	var trace := bus.get_trace()
	same(trace[0].keys(), "id frame depth kind key from payload listeners usec".split(" ") as Array)
	var rows := trace.map(func(each): return each.values().slice(2, 8))
	same(rows[0], [0, "send", "outer", self, "text", ["Ear.hear"]])
	same(rows[1], [1, "publish", 7, null, '[1, "a"]', []])
	same([rows[2][1], rows.size(), trace[0].frame], ["async", 3, Engine.get_process_frames()])
	check(trace[0].usec >= trace[1].usec and trace[0].id < trace[1].id)


func test_a_trace_is_bounded_and_keeps_nothing_alive():
	bus.start_trace(3)
	var cycle := []
	cycle.append(cycle)
	var object := RefCounted.new()
	var weak: WeakRef = weakref(object)
	for payload in [0, range(100_000), "x".repeat(100_000), cycle]:
		bus.send(object, object, payload, object)
	object = null
	cycle.clear()
	same(weak.get_ref(), null)
	same(bus.get_trace().map(func(each): return each.payload.length()), [101, 101, 101])
	bus.start_trace(0)
	expect_error(["start_trace", "capacity"])


func test_monitors():
	var before: int = Performance.get_custom_monitor("PubSub/Subscriptions")
	await frames()
	bus.subscribe("k", note)
	for event in 3:
		bus.publish_async("k")
	same(Performance.get_custom_monitor("PubSub/Subscriptions"), before + 1)
	await frames(1)
	same(Performance.get_custom_monitor("PubSub/Pending deliveries"), 3)
	same(Performance.get_custom_monitor("PubSub/Events per frame"), 3)
