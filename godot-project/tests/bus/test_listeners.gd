extends "res://tests/support/bus_case.gd"

signal relayed(one, other)


class Counted:
	var calls := 0

	func event_published(_key, _payload):
		calls += 1


static func static_listener(list):
	list.append("static")


func typed_listener(number: int):
	heard.append(number)


func defaulted(number := 5):
	heard.append(number)


func test_the_payload_is_null_the_argument_or_an_array():
	bus.subscribe("k", ear())
	bus.publish("k")
	bus.publish("k", 1)
	bus.publish("k", 1, 2)
	bus.publish("k", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
	expect_heard([["k", null], ["k", 1], ["k", [1, 2]], ["k", range(1, 11)]])


func test_a_callable_gets_the_arguments_that_it_takes():
	bus.subscribe("k", func(): note("none"))
	bus.subscribe("k", note)
	bus.subscribe("k", ear().hear_two)
	bus.subscribe("k", ear().hear_two.bind("bound"))
	bus.subscribe("k", note.unbind(1))
	bus.subscribe("k", func(...all): note(all))
	bus.subscribe("k", func(first, ...rest): note([first, rest]))
	for repeat in 2:
		bus.publish("k", 1, 2, 3)
		expect_heard(["none", 1, [1, 2], [1, "bound"], 1, [1, 2, 3], [1, [2, 3]]])


func test_no_arguments_pass_null_only_where_one_is_required():
	bus.subscribe("k", note)
	bus.subscribe("k", defaulted)
	bus.subscribe("k", func(...all): note(all))
	bus.publish("k")
	bus.publish("k", 1)
	bus.publish("k")
	expect_heard([null, 5, [], 1, 1, [1], null, 5, []])


func test_emit_static_and_container_methods_are_listeners():
	relayed.connect(ear().hear_two)
	bus.subscribe("k", relayed.emit)
	bus.subscribe("k", static_listener)
	var one := []
	var other := []
	bus.subscribe("n", one.append)
	bus.subscribe("n", other.append)
	var list := []
	bus.publish("k", list, 2)
	bus.publish("n", 7, 8)
	same([heard[0][1], list, one, other], [2, ["static"], [7], [7]])


func test_an_object_without_the_method_is_not_subscribed():
	same(bus.subscribe("k", self), 0)
	expect_warning(["event_published"])
	same(bus.subscribe_instant("k", Counted.new()), 0)
	expect_warning(["instant_event_published"])


func test_other_listeners_are_errors():
	for listener in [null, 5, "note", Callable(), Callable(self, "missing"), freed_node()]:
		same(bus.subscribe("k", listener), 0)
		expect_error(["subscribe", "listener"])


func test_a_listener_that_cannot_be_called_is_named_and_the_others_run():
	bus.subscribe("k", typed_listener)
	bus.subscribe("k", note)
	bus.publish("k", "text")
	expect_error(["typed_listener", '"k"', '"text"'])
	bus.subscribe_instant("i", ear().hear_two)
	bus.subscribe_instant("i", ear("tag").hear)
	same(bus.publish_instant("i", 1), [null, "tag"])
	expect_error(["hear_two", '"i"', "needs more"])
	expect_heard(["text", "tag"])


func test_engine_methods_are_checked_before_each_call():
	var node: Node2D = own(Node2D.new())
	bus.subscribe("turn", node.set_rotation)
	bus.subscribe("move", node.move_child)
	bus.subscribe("bound", node.move_child.bind(0))
	bus.subscribe("adopt", node.add_child)
	bus.subscribe("hide", node.hide)
	bus.subscribe("insert", heard.insert)
	bus.publish("turn", 2, "ignored")
	bus.publish("hide", 1, 2)
	bus.publish("adopt", Node.new())
	for call in [
		["turn", "text"],
		["turn"],
		["move"],
		["move", node],
		["bound", 5],
		["insert", 0],
		["adopt", RefCounted.new()],
		["adopt", freed_node()],
	]:
		bus.publish.callv(call)
		expect_error(['"%s"' % call[0]])
	same([node.rotation, node.visible, node.get_child_count(), heard], [2.0, false, 1, []])


func test_a_lambda_named_like_an_engine_method_is_just_a_lambda():
	bus.subscribe("k", func move_child(value): note(value))
	bus.publish("k", "text")
	expect_heard(["text"])


func test_subscribing_again_changes_nothing():
	var listener := ear()
	var id := bus.subscribe("k", listener.hear)
	same(bus.subscribe(&"k", listener.hear, {priority = 5, once = true, owner = listener}), id)
	same(bus.subscribe("k", note.bind(1)), bus.subscribe("k", note.bind(1)))
	same(bus.subscribe("k", listener), bus.subscribe("k", listener))
	bus.subscribe("k", note.bind(2))
	bus.subscribe("k", listener.hear, {owner = self})
	bus.subscribe("k", listener.hear, {from = self})
	same(count(), 6)


func test_equal_containers_bound_to_one_function_are_different_listeners():
	var lists := [[], []]
	for list in lists:
		bus.subscribe("k", static_listener.bind(list))
	bus.publish("k")
	same(bus.unsubscribe(static_listener.bind(lists[0])), 1)
	bus.publish("k")
	same(lists, [["static"], ["static", "static"]])


func test_payloads_are_not_copied():
	var payload := {}
	bus.subscribe("k", note)
	bus.publish("k", payload)
	bus.publish_async("k", payload)
	bus.process()
	check(is_same(heard[0], payload) and is_same(heard[1], payload))


func test_a_listener_that_awaits_is_started_and_not_waited_for():
	var slow := func(_value):
		note("start")
		await frames()
		note("end")
	bus.subscribe("k", slow)
	bus.subscribe("k", note)
	bus.publish("k", "next")
	await frames(2)
	expect_heard(["start", "next", "end"])
	bus.subscribe_instant("k", slow)
	same(bus.publish_instant("k"), [null])
	expect_error(["publish_instant", "publish_and_wait"])
	await frames(2)
