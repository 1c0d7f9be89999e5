extends "../rows.gd"
## Senders, patterns, forwarding and the broker.

var _titles := 0


class Level1:
	extends Node


class Level2:
	extends Level1


class Level3:
	extends Level2


class Level4:
	extends Level3


class Level5:
	extends Level4


func run() -> void:
	for size: int in [1, 10, 100]:
		await _receivers(size)
	for size: int in [500, 5000]:
		await _patterns(size)
	await _senders()
	await _forwarding()
	await _broker()


func _send(count: int, from: Object = self) -> void:
	for index in count:
		bus.send(from, "orc_17_died", 1)


func _receivers(size: int) -> void:
	reset(size)
	for listener in listeners:
		bus.add_receiver(listener, "", "*_died", listener.receive)
		lean.subscribe("orc_17_died", listener.receive)
	var theirs := func(count: int) -> void:
		for index in count:
			lean.send(self, "orc_17_died", 1)
	await compare("send to %d receivers" % size, "lean sender", 1.5, _send, theirs)


func _patterns(size: int) -> void:
	reset(1)
	for number in size:
		var pattern: String = (
			["*_%d_died", "boss_%d_*", "*_%d_*_spawned"][(number + 1) % 3] % number
		)
		bus.add_receiver(self, "", pattern, listeners[0].receive)
		lean.patterns.append(pattern)
		lean.pattern_callbacks.append(listeners[0].receive)
	var scan := func(count: int) -> void:
		for index in count:
			lean.send_matching(self, "orc_17_died", 1)
	var with_new_titles := func(count: int, send: Callable) -> void:
		for index in count:
			_titles += 1
			send.call(self, "orc%d_17_died" % _titles, 1)
	var work := "send, one match among %d patterns" % size
	await compare(work, "String.match scan", 20.0, _send, scan)
	var sides := [bus.send, lean.send_matching].map(func(send): return with_new_titles.bind(send))
	await compare(work + ", new titles", "String.match scan", 5.0, sides[0], sides[1])


func _senders() -> void:
	reset(5000)
	var single := PubSubBus.new()
	add_child(single)
	single.subscribe(&"hit", listeners[0].on_event, {from = listeners[0]})
	for listener in listeners:
		bus.subscribe(&"hit", listener.on_event, {from = listener})
	var send := func(count: int, target: PubSubBus, senders: int) -> void:
		for index in count:
			target.send(listeners[index % senders], &"hit", 1)
	var work := "send with `from` on 5000 senders, in turn"
	await compare(work, "ours, one sender", 0.67, send.bind(bus, 5000), send.bind(single, 1))
	work = "send with `from` on 5000 senders, from one"
	await compare(work, "ours, one sender", 0.67, send.bind(bus, 1), send.bind(single, 1))


func _forwarding() -> void:
	reset(2)
	bus.subscribe(listeners[0].pinged, listeners[0].on_event)
	lean.subscribe(&"pinged", listeners[1].on_event)
	listeners[1].pinged.connect(func(value: int) -> void: lean.publish(&"pinged", value))
	var emit := func(count: int, source: Listener) -> void:
		for index in count:
			source.pinged.emit(index)
	var sides := listeners.map(func(source): return emit.bind(source))
	await compare("a forwarded signal", "lambda into the lean bus", 1.0, sides[0], sides[1])


func _broker() -> void:
	reset(1)
	var sender := Level5.new()
	add_child(sender)
	bus.create_broker().start()
	for number in 40:
		var title := "orc_%d_died" % number
		for type: Script in [Level1, Level2, Level3, Level4, Level5]:
			bus.get_broker().register(type, title, listeners[0].receive)
			lean.subs.get_or_add(title, {})[type] = [listeners[0].receive]
	var theirs := func(count: int) -> void:
		for index in count:
			lean.send_to_broker(sender, "orc_17_died", 1)
	await compare("broker, five levels, 200 rules", "lean broker", 2.0, _send.bind(sender), theirs)
