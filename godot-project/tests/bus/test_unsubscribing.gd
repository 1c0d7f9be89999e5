extends "res://tests/support/bus_case.gd"


func test_by_id_and_quietly_when_absent():
	var id := bus.subscribe("k", note)
	same(bus.unsubscribe(id, "other"), 0)
	same(bus.unsubscribe_instant(id), 0)
	same([bus.unsubscribe(id), bus.unsubscribe(id), bus.unsubscribe(-1)], [1, 0, 0])
	bus.subscribe("k", note)
	same([bus.unsubscribe(id), bus.unsubscribe(ear()), bus.unsubscribe(freed_node())], [0, 0, 0])
	same([bus.unsubscribe(Callable()), count()], [0, 1])


func test_a_plain_callable_takes_its_forms_and_a_bound_one_only_itself():
	var lambda := func(_value): pass
	for plain in [note, lambda, set_process]:
		for form in [plain, plain.bind(true), plain.bind(false), plain.unbind(1), expect_heard]:
			bus.subscribe("k", form)
		same(bus.unsubscribe(plain.bind(true)), 1)
		same(bus.unsubscribe(plain), 3)
		same(count(), 1)


func test_an_object_takes_its_subscriptions_but_no_receiver():
	var listener := ear()
	bus.subscribe("a", listener)
	bus.subscribe("b", listener.hear, {owner = self})
	bus.subscribe("c", note, {owner = listener})
	bus.subscribe_pattern("d*", listener)
	bus.subscribe_instant("e", listener)
	bus.add_receiver(listener, "", "*", listener.receive)
	same([bus.unsubscribe(listener, "a"), bus.unsubscribe(listener, "d*")], [1, 1])
	same(bus.unsubscribe(listener), 2)
	same(bus.remove_owner(listener), 2)
	same(count(), 0)


func test_the_empty_key_names_only_the_catch_all():
	bus.subscribe("", note)
	bus.subscribe("k", note)
	same(bus.unsubscribe(note, ""), 1)
	bus.publish("k", 1)
	bus.publish("other", 2)
	expect_heard([1])


func test_what_a_lambda_captured_is_released_at_once():
	var weak := subscribe_capturing("k", {owner = self})
	bus.subscribe("k", ear().hear)
	bus.publish("k")
	bus.publish_async("k")
	await frames()
	check(weak.get_ref())
	bus.unsubscribe(self, "k")
	same(weak.get_ref(), null)


func test_other_arguments_are_errors():
	same(bus.unsubscribe("note"), 0)
	expect_error(["unsubscribe", '"note"'])
	same(bus.remove_owner(5), 0)
	expect_error(["remove_owner", "5"])
