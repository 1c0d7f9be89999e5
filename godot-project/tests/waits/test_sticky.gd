extends "res://tests/support/bus_case.gd"


class Panel2:
	extends Node
	var heard: Array

	func _init(bus, shared):
		heard = shared
		bus.subscribe("", hear)

	func _ready():
		heard.append("ready")

	func hear(value):
		heard.append(value)


func test_get_and_clear():
	bus.publish_sticky("a", 1)
	bus.publish_sticky("b")
	same([bus.get_sticky(&"a"), bus.get_sticky("b", 5), bus.get_sticky("c", 5)], [1, null, 5])
	bus.clear_sticky("a")
	same([bus.get_sticky("a"), bus.get_stats().sticky], [null, 1])
	bus.clear_sticky()
	bus.subscribe("", note)
	expect_heard([])


func test_the_value_is_kept_before_it_is_published():
	bus.subscribe("k", func(): note(bus.get_sticky("k")))
	bus.publish_sticky("k", 1)
	expect_heard([1])


func test_later_listeners_get_the_matching_values_oldest_first():
	for pair in [["a1", 1], ["a2", 2], ["b", 3], ["a1", 4]]:
		bus.publish_sticky(pair[0], pair[1])
	bus.subscribe_pattern("a*", note)
	bus.subscribe_pattern("a*", note)
	bus.add_receiver(self, "", "b", func(bc): note(bc.data))
	bus.subscribe("", note, {once = true})
	bus.subscribe("b", note, {from = self})
	bus.subscribe_instant("b", note)
	expect_heard([2, 4, 3, 2])


func test_one_added_during_the_publish_gets_it_once():
	bus.subscribe("k", func(): bus.subscribe("k", note))
	bus.publish_sticky("k", 1)
	expect_heard([1])


func test_the_rest_skip_a_value_that_a_listener_replaced():
	bus.subscribe("k", bus.publish_sticky.bind("k", 2).unbind(1), {once = true})
	bus.subscribe("k", note)
	bus.publish_sticky("k", 1)
	expect_heard([2])


func test_a_node_gets_them_after_its_ready_unless_it_heard_newer():
	for key in ["a", "b", "c", "d"]:
		bus.publish_sticky(key, "old " + key)
	var panel := Panel2.new(bus, heard)
	expect_heard([])
	bus.publish("b", "new b")
	bus.publish_sticky("c", "new c")
	bus.clear_sticky("d")
	add_child(panel)
	expect_heard(["new b", "new c", "ready", "old a"])


func test_a_workers_subscription_catches_up_on_the_main_thread():
	bus.publish_sticky("k", 1)
	on_worker(bus.subscribe.bind("k", note))
	expect_heard([])
	await frames()
	expect_heard([1])


func subscribe_again(_value):
	bus.subscribe("k", subscribe_again, {once = true})


func test_a_listener_that_always_subscribes_again_is_one_error_and_no_hang():
	bus.publish_sticky("k", 1)
	subscribe_again(null)
	await frames(2)
	expect_error(["nested"])
	same(count(), 1)


func test_a_node_that_becomes_ready_during_the_publish_gets_the_value_once():
	var late := ear()
	bus.subscribe("k", add_child.bind(late).unbind(1), {when = func(): return count() == 2})
	bus.publish_sticky("k", 1)
	bus.subscribe("k", late.hear)
	bus.publish_sticky("k", 2)
	expect_heard([2])


func test_a_node_that_waits_for_its_ready_gets_a_keys_first_value():
	var late := ear()
	bus.subscribe("k", late.hear, {when = late.is_node_ready})
	bus.publish_sticky("k", 1)
	add_child(late)
	expect_heard([1])


func test_clearing_also_takes_what_a_worker_has_queued_before():
	bus.subscribe("", note)
	on_worker(bus.publish_sticky.bind("all", 1))
	bus.clear_sticky()
	on_worker(bus.publish_sticky.bind("one", 2))
	on_worker(bus.clear_sticky.bind("one"))
	on_worker(bus.clear_sticky.bind("later"))
	on_worker(bus.publish_sticky.bind("later", 3))
	await frames()
	expect_heard([1, 2, 3])
	same(["all", "one", "later"].map(bus.get_sticky), [null, null, 3])
