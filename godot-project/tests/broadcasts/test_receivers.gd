extends "res://tests/support/bus_case.gd"

var kills := 0


func test_an_achievement_counts_deaths_and_removes_itself():
	var counter := func(_bc):
		kills += 1
		return kills == 2
	bus.add_receiver(self, "slayer", "*_died", counter)
	bus.add_receiver(self, "", "*", func(): return 1)
	bus.send(self, "orc_died").send(self, "orc_fled").send(self, "bat_died").send(self, "elf_died")
	same([kills, bus.remove_receiver("slayer"), count()], [2, false, 1])


func test_a_name_replaces_its_predecessor_and_the_empty_name_none():
	var sword := ear("sword")
	bus.add_receiver(sword, "active_weapon", "attack", sword.receive)
	bus.add_receiver(self, &"active_weapon", "attack", ear("bow").receive)
	bus.add_receiver(self, "", "*", sword.receive).add_receiver(self, "", "*", sword.receive)
	same(bus.remove_owner(sword), 0)
	bus.send(self, "attack")
	expect_heard(["bow", "sword", "sword"])
	same([bus.remove_receiver("active_weapon"), bus.remove_receiver("")], [true, false])


func test_a_broadcast_that_is_kept_stays_as_it_was():
	bus.add_receiver(self, "", "*", note)
	bus.send(self, "one", 1, 2)
	bus.publish("two")
	bus.publish(3)
	var seen := heard.map(func(bc): return [bc.from, bc.title, bc.data, bc.handled])
	same(seen, [[self, "one", [1, 2], false], [null, "two", null, false]])
	check(heard[0] is PubSubBroadcast and heard[0].uniqueid < heard[1].uniqueid)


func test_a_reused_broadcast_keeps_nothing_and_survives_nesting():
	var nest := func(bc):
		if bc.title == "outer":
			bus.send(self, "inner")
		note(bc.title)
	bus.add_receiver(self, "", "*", nest)
	var data := RefCounted.new()
	var weak: WeakRef = weakref(data)
	bus.send(data, "outer", data)
	data = null
	expect_heard(["inner", "outer"])
	same(weak.get_ref(), null)


func test_handled_stops_every_later_listener_of_that_event():
	bus.subscribe("k", ear("before").hear)
	bus.add_receiver(self, "", "k", func(bc): bc.handled = bc.data)
	bus.subscribe("k", ear("after").hear)
	bus.add_receiver(self, "", "k", ear("receiver").receive)
	for publish in [bus.publish, bus.publish_async]:
		publish.call("k", true)
		publish.call("k", false)
		bus.process_for(1 << 40)
		expect_heard(["before", "before", "after", "receiver"])


func test_a_receiver_ends_with_its_owner():
	var keeper := Node.new()
	bus.add_receiver(keeper, "name", "*", note)
	keeper.free()
	same(bus.remove_receiver("name"), false)
	bus.send(self, "k")
	expect_heard([])


func test_refused_calls_still_chain_and_keep_the_former_receiver():
	bus.add_receiver(self, "name", "*", ear().receive)
	for args in [
		[null, "name", "*", note],
		[self, 5, "*", note],
		[self, "name", "", note],
		[self, "name", "*", Callable()],
		[self, "name", "*", note, {owner = self}],
	]:
		same(bus.callv("add_receiver", args), bus)
		expect_error(["add_receiver"])
	same(bus.callv("send", [freed_node(), "k"]), bus)
	expect_error(["send", "freed"])
	bus.send(null, "k")
	expect_heard(["k"])
