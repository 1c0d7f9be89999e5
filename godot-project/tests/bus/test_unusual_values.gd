extends "res://tests/support/bus_case.gd"
## Callables and containers on which Godot itself is easily crashed.


class Made:
	func _init(_one):
		pass


class Remote:
	extends Node

	@rpc
	func hit(_amount):
		pass


class Leaver:
	var bus: PubSubBus

	func _notification(what):
		if what == NOTIFICATION_PREDELETE:
			bus.set_meta("removed", [bus.unsubscribe(self), bus.remove_owner(self)])


func note_or_default(value = "default"):
	note(value)


func test_a_variadic_method_gets_all_arguments_also_after_too_many():
	bus.subscribe("k", call)
	bus.publish("k", "note_or_default", 1, 2)
	expect_error(['"k"', "more arguments"])
	bus.publish("k", "note", 1, 2)
	expect_error(['"k"', "more arguments"])
	bus.publish("k", "note_or_default", 3)
	expect_heard([3])
	bus.subscribe_instant("make", Made.new)
	same(bus.publish_instant("make", 1, 2), [null])
	# Godot prints an error of its own first.
	check('"make"' in take_errors()[-1])
	check(bus.publish_instant("make", 1)[0] is Made)


func test_global_functions_get_as_many_arguments_as_they_take():
	for function in [max, str, absi]:
		bus.subscribe_instant("k", function)
	same(bus.publish_instant("k", -1, 2, 9), [9, "-129", 1])


func test_deferred_calls_of_different_bound_forms_are_different_listeners():
	for value in 2:
		bus.subscribe("k", note.bind(value).call_deferred)
	bus.publish("k")
	await frames()
	expect_heard([0, 1])


func test_the_rpc_methods_of_freed_nodes_are_never_asked_anything():
	var nodes := range(3000).map(func(_number): return Remote.new())
	var callables := nodes.map(func(node): return node.hit)
	for callable in callables:
		bus.subscribe("k", callable)
	bus.start_trace()
	for node in nodes:
		node.free()
	bus.publish("k", callables)
	same([bus.get_trace()[0].listeners, count()], [[], 0])


func test_a_typed_dictionary_may_have_a_freed_key():
	var node := Node.new()
	var scores: Dictionary[Node, int] = {node: 1, self: 2}
	node.free()
	bus.start_trace()
	bus.publish("k", scores)
	check("a freed Object: 1" in bus.get_trace()[0].payload)
	bus.publish(scores)
	expect_error(["publish", "freed"])
	bus.subscribe("k", note, scores)
	expect_error(["subscribe", "option"])


func test_a_ref_counted_may_unsubscribe_while_it_is_freed():
	var leaver := Leaver.new()
	leaver.bus = bus
	leaver = null
	same(bus.get_meta("removed"), [0, 0])
