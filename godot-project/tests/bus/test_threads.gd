extends "res://tests/support/bus_case.gd"


class EarlyBird:
	extends Node
	var heard := []

	func _init(bus):
		bus.subscribe("k", hear, {when = is_node_ready})

	func hear(value):
		heard.append(value)


func test_a_workers_events_arrive_on_the_main_thread_in_its_order():
	bus.subscribe(
		"k", func(value): note([value, OS.get_thread_caller_id() == OS.get_main_thread_id()])
	)
	on_worker(
		func():
			bus.publish("k", 1)
			bus.publish_sticky("k", 2)
			bus.send(self, "k", 3)
			bus.publish_deferred("k", 4)
			bus.publish_async("k", 5)
	)
	expect_heard([])
	await frames(2)
	bus.process()
	expect_heard([[1, true], [2, true], [3, true], [4, true], [5, true]])
	same(on_worker(bus.get_sticky.bind("k")), 2)


func test_calls_that_need_listeners_are_errors_on_a_worker():
	bus.subscribe("k", note)
	bus.publish_async("k")
	for call in [
		["publish_instant", ["k"], []],
		["publish_to_random", ["k"], false],
		["process", [], false],
		["process_for", [1], 0],
		["wait_for", ["k"], null],
		["wait_for_service", ["k"], null],
		["publish_and_wait", ["k"], []],
	]:
		same(on_worker(bus.callv.bind(call[0], call[1])), call[2])
		expect_error([call[0], "main thread"])
	expect_heard([])


func test_a_node_made_on_a_worker_subscribes_and_catches_up_when_ready():
	bus.publish_sticky("k", "kept")
	var bird: EarlyBird = on_worker(EarlyBird.new.bind(bus))
	bus.publish("k", "too early")
	add_child(bird)
	bus.publish("k", "later")
	same(bird.heard, ["kept", "later"])


func test_four_workers_and_the_main_thread_lose_nothing():
	var arrivals := [[], [], [], []]
	bus.subscribe("k", func(worker, number): arrivals[worker].append(number))
	var work := func(worker):
		for number in 3000:
			var id := bus.subscribe("k", get_class.bind(number).unbind(1).bind(), {from = self})
			bus.publish("k", worker, number)
			bus.register_service(worker, number)
			check(bus.get_service(worker) == number)
			bus.unsubscribe(id)
	var task := WorkerThreadPool.add_group_task(work, 4, 4)
	while not WorkerThreadPool.is_group_task_completed(task):
		await frames()
	WorkerThreadPool.wait_for_group_task_completion(task)
	await frames(3)
	for numbers in arrivals:
		check(numbers == range(3000))
	same(count(), 1)


func test_a_repeated_event_reaches_whoever_a_worker_has_added_meanwhile():
	bus.subscribe("k", note)
	bus.publish("k", 1)
	var id = on_worker(bus.subscribe.bind("k", ear("added")))
	bus.publish("k", 2)
	on_worker(bus.unsubscribe.bind(id))
	bus.publish("k", 3)
	expect_heard([1, 2, "added", 3])


func test_a_workers_async_event_is_counted_once_and_has_one_id():
	for receiver in 2:
		bus.add_receiver(self, "", "k", func(bc): note(bc.uniqueid))
	on_worker(bus.publish_async.bind("k"))
	same(bus.get_stats().published, 1)
	bus.publish("k")
	bus.process_for(1_000_000)
	expect_heard([1, 1, 2, 2])
	same(bus.get_stats().published, 2)
