extends "res://tests/support/bus_case.gd"


func test_replies_come_in_order_from_a_key_space_of_their_own():
	bus.subscribe_instant("k", ear("object"))
	bus.subscribe_instant("k", func(number): return number * 2, {priority = 1})
	bus.subscribe_instant("", func(): pass)
	bus.subscribe("", note)
	bus.add_receiver(self, "", "*", note)
	same(bus.publish_instant("k", 4), [8, ["object", "k", 4], null])
	expect_heard([])


func test_removing_instant_subscriptions_leaves_the_rest():
	var listener := ear("tag")
	for key in ["a", "b", "c"]:
		bus.subscribe_instant(key, listener)
		bus.subscribe(key, listener)
	same(bus.unsubscribe_instant(listener, "a"), 1)
	same([bus.publish_instant("a").size(), bus.publish_instant("b").size()], [0, 1])
	bus.clear_instant_events()
	same([bus.publish_instant("b"), count()], [[], 3])


func test_random_picks_one_fit_subscriber_evenly_and_follows_the_seed():
	bus.subscribe("k", ear("exact").hear)
	bus.subscribe_pattern("k*", ear("pattern").hear)
	bus.subscribe("", ear("all"))
	bus.add_receiver(self, "", "*", ear("receiver").receive)
	for unfit in 20:
		bus.subscribe("k", ear("unfit").hear, {when = func(): return false})
	var runs := []
	for run in 2:
		seed(7)
		for draw in 1000:
			bus.publish_to_random("k")
		runs.append(heard.duplicate())
		heard.clear()
	same(runs[0], runs[1])
	same(runs[0].count("exact") + runs[0].count("pattern"), 1000)
	check(absi(runs[0].count("exact") - 500) < 60)


func test_random_tells_whether_anyone_heard():
	bus.subscribe("", note)
	same(bus.publish_to_random("k"), false)
	var listener := ear()
	bus.subscribe("k", listener.hear_two)
	same(bus.publish_to_random("k", 1, 2), true)
	listener.queue_free()
	same(bus.publish_to_random("k", 1, 2), false)
	expect_heard([[1, 2]])
