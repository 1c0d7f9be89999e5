extends "res://tests/support/bus_case.gd"

var probe: Object = ClassDB.instantiate("PubSubProbe")


class Waiter:
	extends Node

	func wait(bus):
		await bus.wait_for("k", 1000)


func ignore(_one = null, _other = null):
	pass


## Asserts that a second run of `work` leaves no more behind than the first.
func expect_flat(work: Callable):
	var marks := []
	for run in 3:
		work.call(run)
		await frames(3)
		marks.append([probe.get_heap_bytes(), Performance.get_monitor(Performance.OBJECT_COUNT)])
	check(marks[2][0] - marks[1][0] < 200_000 and marks[2][1] <= marks[1][1], str(marks))


func test_a_steady_publish_allocates_nothing():
	var listener := Ear.new()
	for key in ["k", 7, Vector2i(1, 2), own(listener)]:
		for number in 100:
			bus.subscribe(key, ignore.bind(number))
		bus.subscribe(key, func(): pass, {when = func(): return true})
	bus.subscribe("", ignore, {with_key = true})
	bus.subscribe_instant("k", ignore)
	bus.add_receiver(self, "", "k*", ignore)
	var counts := []
	for run in 3:
		for key in ["k", &"k", 7, Vector2i(1, 2), listener, "unheard"]:
			bus.publish(key)
			bus.send(self, key, 1, 2, 3, 4, 5, 6)
			bus.publish_instant(key, 1)
		counts.append(probe.get_allocation_count())
	same(counts[2], counts[1])
	bus.subscribe("new", ignore)
	check(probe.get_allocation_count() > counts[2], "the counter counts")


func test_a_million_distinct_keys_leave_memory_flat():
	bus.subscribe_pattern("*5", ignore)
	var before: int = probe.get_heap_bytes()
	for number in 1_000_000:
		bus.publish(str(number))
	check(probe.get_heap_bytes() - before < 3_000_000)


func test_finished_and_abandoned_waits_leave_memory_flat():
	var work := func(_run):
		var waiter := Waiter.new()
		for wait in 50_000:
			waiter.wait(bus)
			bus.publish("k")
		waiter.free()
		for wait in 50_000:
			waiter = Waiter.new()
			waiter.wait(bus)
			waiter.free()
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	await expect_flat(work)
	check(Performance.get_monitor(Performance.OBJECT_COUNT) < objects + 10)


func test_freed_listeners_are_reclaimed_without_a_frame():
	var before: int = probe.get_heap_bytes()
	for number in 200_000:
		var listener := Ear.new()
		bus.subscribe(number, listener)
		bus.register_service(number, listener)
		bus.publish_sticky(listener)
		listener.free()
	check(probe.get_heap_bytes() - before < 2_000_000)


func test_buses_states_and_forwarded_objects_leave_nothing():
	var work := func(_run):
		for number in 5000:
			var other := PubSubBus.new()
			other.create_broker().start()
			bus.forward(other.renamed)
			other.free()
			var pda := PushdownAutomata.new()
			pda.push_state_to_stack(StackableState.new())
			pda.free()
	await expect_flat(work)
