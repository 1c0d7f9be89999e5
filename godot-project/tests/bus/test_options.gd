extends "res://tests/support/bus_case.gd"

var is_open := false


func test_priority_then_subscription_order_across_every_kind():
	bus.subscribe("", ear("all"))
	bus.add_receiver(self, "", "k*", ear("receiver").receive)
	bus.subscribe("k", ear("last").hear, {priority = -1})
	bus.create_broker().start()
	bus.get_broker().register("Node", "k", ear("broker").receive)
	bus.subscribe("k", ear("exact").hear)
	bus.subscribe("k", ear("from").hear, {from = self})
	bus.subscribe_pattern("*", ear("pattern").hear)
	bus.add_receiver(self, "", "k", ear("first").receive, {priority = 1 << 40})
	bus.send(self, "k")
	expect_heard(["first", "all", "receiver", "broker", "exact", "from", "pattern", "last"])


func test_once_is_removed_before_its_call():
	var listener := ear()
	bus.subscribe("k", listener.hear, {once = true})
	listener.then = func():
		listener.then = Callable()
		bus.publish("k", "nested")
		bus.subscribe("k", listener.hear, {once = true})
	for number in 3:
		bus.publish("k", number)
	expect_heard([0, 1])


func test_with_key():
	bus.subscribe("k", ear().hear_two, {with_key = true})
	bus.publish("k", 1, 2)
	expect_heard([["k", [1, 2]]])


func test_the_subscription_ends_with_its_owner():
	var owners := [Node.new(), Node.new()]
	for each in owners:
		bus.subscribe("k", note, {owner = each})
	bus.publish("k", 1)
	owners[0].free()
	owners[1].queue_free()
	bus.publish("k", 2)
	expect_heard([1, 1])
	await frames()


func test_when_holds_back_delivery_and_once():
	bus.subscribe("k", note, {once = true, when = func(): return is_open})
	bus.publish("k", 1)
	is_open = true
	bus.publish("k", 2)
	bus.publish("k", 3)
	expect_heard([2])


func test_a_condition_may_remove_or_free_its_listener():
	var listener := ear()
	bus.subscribe("k", note, {when = func(): return bus.unsubscribe(note) == 1})
	var frees := func():
		listener.free()
		return true
	bus.subscribe("k", listener.hear, {when = frees})
	bus.publish("k", 1)
	expect_heard([])
	same(count(), 0)


func test_a_condition_that_cannot_be_called_is_an_error():
	bus.subscribe("k", note, {when = move_child})
	bus.publish("k", 1)
	expect_error(["when", "move_child"])
	expect_heard([])


func test_pause_stops_only_those_who_ask():
	var listener := ear("opted in")
	bus.subscribe("k", listener.hear, {when = listener.can_process})
	bus.subscribe("k", note)
	bus.publish("k", "outside")
	listener.process_mode = PROCESS_MODE_PAUSABLE
	add_child(listener)
	bus.publish("k", "inside")
	get_tree().paused = true
	bus.publish("k", "paused")
	expect_heard(["outside", "opted in", "inside", "paused"])


func test_bad_options_are_errors():
	var wrong := {
		priorty = 1,
		priority = "high",
		once = 1,
		with_key = "yes",
		owner = freed_node(),
		from = null,
		when = true
	}
	for option in wrong:
		same(bus.subscribe("k", note, {option: wrong[option]}), 0)
		expect_error(["subscribe", option])
	same(bus.call("subscribe", "k", note, 5), 0)
	expect_error(["options", "Dictionary"])
	same(count(), 0)


func test_a_condition_that_awaits_is_an_error():
	bus.subscribe("k", note, {when = frames})
	bus.publish("k", 1)
	expect_error(["when", "awaits"])
	await frames(2)
	expect_heard([])
