extends "res://tests/support/bus_case.gd"


class Waiter:
	extends Node
	signal poked(value)

	func wait(bus, heard):
		heard.append(await bus.wait_for("k"))

	func work(value):
		await get_tree().process_frame
		await get_tree().process_frame
		return value

	func stall():
		await poked


func wait(key, timeout := 0.0):
	note(await bus.wait_for(key, timeout, "default"))


func gather(timeout := 0.0):
	note(await bus.publish_and_wait("k", 1, timeout))


func waiter() -> Waiter:
	var node: Waiter = own(Waiter.new())
	add_child(node)
	return node


func test_a_wait_ends_once_with_the_next_payload_in_its_place():
	bus.publish_sticky("k", "kept")
	wait("k", 0.02)
	bus.subscribe("k", ear("after").hear, {when = func(): return not heard.is_empty()})
	same(bus.publish_to_random("k"), false)
	bus.publish("k", 1, 2)
	await seconds(0.04)
	expect_heard([[1, 2], "after"])
	same(count(), 1)


func test_the_timeout_is_in_real_seconds():
	get_tree().paused = true
	Engine.time_scale = 0.0
	var start := Time.get_ticks_usec()
	same(await bus.wait_for("k", 0.03, "late"), "late")
	check(Time.get_ticks_usec() - start >= 30_000)
	same(count(), 0)


func test_clear_and_freeing_the_bus_end_waits():
	wait("k", INF)
	bus.clear()
	expect_heard(["default"])
	await frames()
	wait("k")
	bus.free()
	expect_heard([])
	await frames()
	expect_heard(["default"])


func test_a_freed_waiter_is_dropped_quietly():
	for repeat in 2:
		var node := Waiter.new()
		node.wait(bus, heard)
		node.free()
		bus.publish("k" if repeat == 0 else "other")
	await frames(2)
	same([count(), heard], [0, []])


func test_a_wait_for_a_signal_ends_with_it_or_with_its_object():
	var node := waiter()
	wait(node.poked)
	node.poked.emit(1)
	wait(node.poked)
	node.free()
	await frames(2)
	expect_heard([1, "default"])


func test_services_are_waited_for():
	var wait_for_service := func(id, timeout): note(await bus.wait_for_service(id, timeout))
	bus.register_service("present", 1)
	for id in ["present", "later", "from a worker"]:
		wait_for_service.call(id, 0)
	wait_for_service.call("never", 0.02)
	bus.publish("later", "an event")
	bus.register_service("later", 2)
	expect_heard([1, 2])
	on_worker(bus.register_service.bind("from a worker", 3))
	await seconds(0.03)
	expect_heard([3, null])


func test_publish_and_wait_gathers_returns_in_order():
	same(await bus.publish_and_wait("k"), [])
	bus.subscribe("k", func(value): return value + 1)
	same(await bus.publish_and_wait("k", 1), [2])
	bus.subscribe("k", waiter().work, {priority = 1})
	wait("k")
	same(await bus.publish_and_wait("k", 5), [5, 6])
	same([heard, count()], [[5], 2])


func test_freed_and_unfinished_listeners_count_as_null():
	var doomed := waiter()
	bus.subscribe("k", doomed.stall)
	bus.subscribe("k", waiter().work)
	gather()
	await frames(4)
	expect_heard([])
	doomed.free()
	await frames(2)
	expect_heard([[null, 1]])
	var slow := waiter()
	bus.subscribe("k", func(): return await slow.poked)
	gather(0.2)
	await seconds(0.2)
	slow.poked.emit("too late")
	expect_heard([[1, null]])


func test_a_listener_may_clear_during_publish_and_wait():
	bus.subscribe("k", waiter().stall)
	bus.subscribe("k", bus.clear)
	same(await bus.publish_and_wait("k"), [null, null])


func test_bad_timeouts():
	for timeout in [-1.0, NAN, "soon"]:
		same(await bus.callv("wait_for", ["k", timeout]), null)
		expect_error(["wait_for", "timeout"])


func test_a_wait_that_begins_in_its_signals_handler_is_for_the_next_emission():
	var source: Node = own(Node.new())
	var wait := func(): note(await bus.wait_for(source.renamed, 0.0, "none"))
	source.renamed.connect(wait)
	bus.forward(source.renamed)
	source.renamed.emit()
	expect_heard([])
	source.renamed.emit()
	expect_heard([null])
	bus.clear()
	expect_heard(["none"])
	same(source.renamed.get_connections().size(), 1)
