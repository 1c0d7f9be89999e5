extends "res://tests/support/bus_case.gd"

var member := "first"


class Mourner:
	var bus: PubSubBus

	func _notification(what):
		if what == NOTIFICATION_PREDELETE and is_instance_valid(bus):
			bus.subscribe("mourned", bus.get_stats)
			bus.publish("mourned", "mourned")


class Holder:
	extends Node
	var mourner := Mourner.new()

	func hear(_value):
		pass


func test_changes_during_an_event():
	var ears := [ear(0), ear(1), ear(2), ear(3), ear(4)]
	for each in ears:
		bus.subscribe("k", each.hear)
	ears[0].then = func():
		bus.unsubscribe(ears[1])
		ears[2].free()
		ears[3].queue_free()
		bus.subscribe("k", ear("added").hear)
	bus.publish("k")
	expect_heard([0, 4])


func test_a_listener_may_clear_or_free_the_bus():
	for method in ["clear", "queue_free", "free"]:
		var doomed: PubSubBus = own(PubSubBus.new())
		doomed.subscribe("k", func(): doomed.call(method))
		doomed.subscribe("k", note)
		doomed.publish("k", method)
	expect_heard(["queue_free"])


func test_a_listener_may_free_itself_or_drop_its_last_reference():
	var node := ear("node")
	node.then = node.queue_free
	bus.subscribe("k", node.hear)
	bus.subscribe("k", own(Node.new()).free)
	bus.subscribe("k", note)
	bus.publish("k", 1)
	bus.publish("k", 2)
	expect_heard(["node", 1, 2])


func test_arguments_stay_as_published_when_a_listener_changes_their_variable():
	bus.subscribe("first", func(): member = "changed")
	bus.subscribe("first", ear())
	bus.publish(member, member)
	expect_heard([["first", "first"]])


func test_a_nested_event_runs_at_once():
	bus.subscribe("outer", func(): bus.publish("inner", "inner"))
	bus.subscribe("outer", note)
	bus.subscribe("inner", note)
	bus.publish("outer", "outer")
	expect_heard(["inner", "outer"])


func test_the_65th_level_is_one_error_with_the_chain():
	bus.subscribe("ping", note)
	bus.subscribe("pong", note)
	for twice in 2:
		bus.subscribe("ping", func(): bus.publish("pong", 0))
		bus.subscribe("pong", func(): bus.publish("ping", 0))
	for repeat in 2:
		bus.publish("ping", 0)
		expect_error(['"ping" -> "pong" -> "ping"', "64"])
		same(heard.size(), 64)
		heard.clear()


func test_64_levels_are_fine():
	bus.subscribe("k", func(level): bus.publish("k" if level < 63 else "end", level + 1))
	bus.subscribe("end", note)
	bus.publish("k", 1)
	expect_heard([64])


func test_destructors_may_use_the_bus():
	for release in [bus.clear, bus.unregister_service.bind(1), bus.register_service.bind(1, 2)]:
		var mourner := Mourner.new()
		mourner.bus = bus
		bus.register_service(1, mourner)
		mourner = null
		var before: int = bus.get_stats().published
		release.call()
		same(bus.get_stats().published, before + 1)


func test_an_object_that_has_lost_its_script_while_being_freed_is_skipped():
	var holder := Holder.new()
	holder.mourner.bus = bus
	bus.subscribe("mourned", holder.hear)
	bus.subscribe("mourned", note)
	holder.free()
	expect_heard(["mourned"])


func test_the_bus_keeps_no_listener_alive_and_reclaims_unpublished_keys():
	var listener := Mourner.new()
	var weak: WeakRef = weakref(listener)
	bus.subscribe("k", listener.get_class, {owner = listener})
	listener = null
	same(weak.get_ref(), null)
	var keeper := Node.new()
	weak = subscribe_capturing("never", {owner = keeper})
	check(weak.get_ref())
	keeper.free()
	await frames(2)
	same(weak.get_ref(), null)
