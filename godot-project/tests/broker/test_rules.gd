extends "res://tests/support/bus_case.gd"

const FIXTURES := "res://tests/fixtures/broker/"

var broker: PubSubBroker
var lord: TestUndeadLord


class Inner:
	extends TestBoss


func _ready():
	broker = bus.create_broker()
	broker.start()
	lord = own(TestUndeadLord.new())


func add(type, tag, options := {}) -> int:
	return broker.register(type, "on_hit", ear(tag).receive, options)


func test_rules_run_from_the_base_type_down():
	for type in ["TestUndeadLord", "TestMonster", "TestBoss", "Node", "Control"]:
		add(type, type)
	add(TestMonster, "second")
	add(Inner, "inner")
	bus.send(lord, "on_hit").send(lord, "on_hit*")
	expect_heard(["Node", "TestMonster", "second", "TestBoss", "TestUndeadLord"])
	bus.send(own(Inner.new()), "on_hit")
	expect_heard(["Node", "TestMonster", "second", "TestBoss", "inner"])
	bus.publish("on_hit")
	expect_heard([])


func test_a_matching_override_drops_only_the_base_types():
	add("TestMonster", "monster")
	add("TestBoss", "boss")
	var id := add("TestBoss", "override", {is_override = true})
	add("TestUndeadLord", "lord")
	add("TestUndeadLord", "no", {is_override = true, filter_field = "race", filter_value = "elf"})
	bus.send(lord, "on_hit")
	expect_heard(["boss", "override", "lord"])
	same([broker.unregister(id), broker.unregister(id)], [true, false])
	bus.send(lord, "on_hit")
	expect_heard(["monster", "boss", "lord"])


func test_handled_stops_the_chain_and_the_event():
	broker.register("TestMonster", "on_hit", func(bc): bc.handled = true)
	add("TestBoss", "boss")
	bus.subscribe("on_hit", note)
	bus.send(lord, "on_hit")
	expect_heard([])


func test_filters():
	for row in [
		["race", "orc*|elf", true],
		["race", "orc", false],
		["race", 3, false],
		["level", 3.0, true],
		["level", "3", false],
		["data.group.name", "n*", true],
		["data.missing.name", "*", false],
		["position.x", 0, true],
		["missing", null, false],
	]:
		broker.clear()
		add("Node", "ran", {filter_field = row[0], filter_value = row[1]})
		bus.send(lord, "on_hit")
		expect_heard(["ran"] if row[2] else [], str(row))


func test_every_kind_of_action():
	for action in [
		FIXTURES + "grunt.gd",
		load(FIXTURES + "tally.gd"),
		"mark(bc.data.amount + level)",
		"self.mark(bc.title)"
	]:
		check(broker.register("TestMonster", "on_hit", action) > 0)
	bus.send(lord, "on_hit", {amount = 4})
	same(lord.marks, ["grunt", [1, {amount = 4}], 7, "on_hit"])
	broker.clear()
	await frames(2)


func test_failing_actions_are_named_and_the_rest_run():
	for action in ["missing()", lord.move_child]:
		broker.clear()
		broker.register("Node", "on_hit", action)
		add("Node", "next")
		bus.send(lord, "on_hit")
		expect_error(["on_hit", "missing" if action is String else "move_child"])
		expect_heard(["next"])


func test_an_action_may_stop_the_broker_or_free_the_sender():
	for action in [broker.stop, broker.clear, func(): lord.free()]:
		broker.start()
		broker.clear()
		broker.register("Node", "on_hit", action)
		add("Node", "next")
		bus.send(lord, "on_hit")
		expect_heard([])


func test_a_freed_actions_override_no_longer_counts():
	var gone := ear()
	add("Node", "base")
	broker.register("TestBoss", "on_hit", gone.receive, {is_override = true})
	gone.free()
	bus.send(lord, "on_hit")
	expect_heard(["base"])


func test_a_new_broker_replaces_the_former_and_starts_stopped():
	add("Node", "former")
	var former := broker
	broker = bus.create_broker("on_*")
	add("Node", "new")
	broker.register("Node", "other", note)
	same([bus.get_broker(), former.is_running(), broker.is_running()], [broker, false, false])
	bus.send(lord, "on_hit")
	bus.subscribe("on_hit", ear("earlier").hear)
	broker.start()
	broker.start()
	bus.send(lord, "on_hit").send(lord, "other")
	expect_heard(["earlier", "new"])
	former.start()
	expect_error(["start", "replaced"])


func test_bad_rules_are_errors():
	for row in [
		["Monstr", "k", note, {}, "Monstr"],
		[5, "k", note, {}, "type"],
		["Node", 5, note, {}, "title"],
		["Node", "k", 5, {}, "action"],
		["Node", "k", Callable(), {}, "action"],
		["Node", "k", "level = 1", {}, "parse"],
		["Node", "k", "mark(1) mark(2)", {}, "parse"],
		["Node", "k", "1) + (2", {}, "parse"],
		["Node", "k", "(".repeat(100_000), {}, "1000"],
		["Node", "k", "res://missing.gd", {}, "missing.gd"],
		["Node", "k", TestBoss, {}, "run("],
		["Node", "k", note, {override = true}, "override"],
		["Node", "k", note, {filter_value = 1}, "filter_field"],
	]:
		same(broker.register(row[0], row[1], row[2], row[3]), 0)
		expect_error(["register", row[4]])
