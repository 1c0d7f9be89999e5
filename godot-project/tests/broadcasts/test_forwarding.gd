extends "res://tests/support/bus_case.gd"


class Base:
	extends Node
	signal inherited


class Events:
	extends Base
	signal card_played(card)
	signal moved(x, y, z)


var events: Events


func _ready():
	events = own(Events.new())


func test_every_declared_signal_is_sent_once_by_its_object():
	bus.forward(events)
	bus.forward(events)
	bus.forward(events.moved)
	bus.add_receiver(self, "", "*", func(bc): note([bc.from, String(bc.title), bc.data]))
	events.inherited.emit()
	events.card_played.emit("ace")
	events.moved.emit(1, 2, 3)
	events.renamed.emit()
	expect_heard(
		[[events, "inherited", null], [events, "card_played", "ace"], [events, "moved", [1, 2, 3]]]
	)


func test_a_hundred_signals_of_any_argument_count():
	var script := GDScript.new()
	script.source_code = "extends RefCounted\n"
	for number in 100:
		var parameters := range(number % 12).map(func(at): return "p%d" % at)
		script.source_code += "signal s%d(%s)\n" % [number, ", ".join(parameters)]
	script.reload()
	var source: RefCounted = script.new()
	bus.forward(source)
	bus.subscribe("", func(...all): note(all.size()))
	for number in 100:
		source.emit_signal.callv(["s%d" % number] + range(number % 12))
	expect_heard(range(100).map(func(number): return number % 12))


func test_a_signal_as_a_key():
	var other: Events = own(Events.new())
	bus.subscribe(events.card_played, note)
	bus.subscribe(events.card_played, ear("first").hear, {priority = 10})
	bus.subscribe(other.card_played, note)
	bus.subscribe(events.renamed, ear("engine").hear)
	events.card_played.emit("ace")
	events.renamed.emit()
	same(bus.unsubscribe(note, events.card_played), 1)
	events.card_played.emit("two")
	other.card_played.emit("three")
	expect_heard(["first", "ace", "engine", "first", "three"])


func test_nothing_is_left_connected():
	for stop in [bus.stop_forwarding.bind(events), bus.clear, func(): bus.free()]:
		bus.forward(events)
		bus.forward(events.renamed)
		bus.stop_forwarding(events.inherited)
		check(events.moved.has_connections() and not events.inherited.has_connections())
		stop.call()
		check(not events.moved.has_connections() and not events.renamed.has_connections())


func test_two_buses_forward_one_signal():
	var other: PubSubBus = own(PubSubBus.new())
	bus.subscribe(events.card_played, note)
	other.subscribe(events.card_played, note)
	events.card_played.emit(1)
	other.clear()
	events.card_played.emit(2)
	expect_heard([1, 1, 2])


func test_from_a_worker_it_begins_by_the_next_frame():
	add_child(events)
	on_worker(bus.subscribe.bind(events.card_played, note))
	on_worker(bus.forward.bind(events))
	await frames()
	events.card_played.emit(1)
	expect_heard([1])
	check(events.moved.has_connections())


func test_errors():
	for source in [5, null, freed_node(), own(Node.new()), Signal(events, "missing"), Signal()]:
		bus.forward(source)
		expect_error(["forward"])
	same(bus.subscribe(events.moved, note, {from = self}), 0)
	expect_error(["from"])
	same(bus.subscribe_instant(events.moved, note), 0)
	expect_error(["Signal"])
	check(not events.moved.has_connections())
