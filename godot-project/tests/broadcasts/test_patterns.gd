extends "res://tests/support/bus_case.gd"


func test_patterns():
	for row in [
		["*_died", "orc_died", true],
		["*_died", "orc_Died", false],
		["a*b*c", "abc", true],
		["a*a", "a", false],
		["a|*b|a*", "ab", true],
		["a?c", "abc", false],
		["[a]", "[a]", true],
		["*", "", true],
		["*", 5, false],
		["é*", &"été", true],
		["a|b", "a|b", false],
		["*a".repeat(200) + "b", "a".repeat(5000), false],
	]:
		var id := bus.subscribe_pattern(row[0], note)
		bus.publish(row[1], 1)
		expect_heard([1] if row[2] else [], row[0])
		bus.unsubscribe(id)


func test_a_new_pattern_applies_to_a_key_that_was_published_before():
	bus.subscribe_pattern("x*", note)
	bus.publish("k", 1)
	bus.subscribe_pattern("k*", note)
	bus.publish("k", 2)
	expect_heard([2])


func test_bad_patterns():
	for pattern in ["", 5, null]:
		same(bus.subscribe_pattern(pattern, note), 0)
		expect_error(["subscribe_pattern", "pattern"])


func test_from_hears_one_sender_until_that_is_freed():
	var sender := Node.new()
	bus.subscribe("k", note, {from = sender})
	bus.subscribe_pattern("*", ear("pattern").hear, {from = sender})
	bus.publish("k", 1)
	bus.send(self, "k", 2)
	sender.queue_free()
	bus.send(sender, "k", 3)
	expect_heard([3, "pattern"])
	await frames(2)
	same(count(), 0)
