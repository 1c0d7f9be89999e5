extends "../rows.gd"
## The main rows: one key, and listeners that are methods, objects or lambdas.


class Events:
	extends Node
	signal fired(value: int)
	signal keyed(key: String, value: int)


var events: Events


func run() -> void:
	for size: int in [0, 1, 10, 100, 1000, 100_000]:
		await _methods(size)
	for size: int in [1, 10, 100]:
		await _others(size)
	for crowd: String in ["100,000 other keys", "500 other patterns"]:
		_connect_methods(1)
		for other in 100_000 if "keys" in crowd else 500:
			if "keys" in crowd:
				bus.subscribe("key_%d" % other, listeners[0].on_event)
			else:
				bus.subscribe_pattern("*_%d_*" % other, listeners[0].on_event)
		await compare("publish to 1 method, beside " + crowd, "signal", 1.3, _publish, _emit)


func _connect_methods(size: int) -> void:
	reset(size)
	events = Events.new()
	add_child(events)
	for listener in listeners:
		bus.subscribe(&"fired", listener.on_event)
		lean.subscribe(&"fired", listener.on_event)
		events.fired.connect(listener.on_event)


func _methods(size: int) -> void:
	var work := "publish to %d methods" % size
	if not wants(work):
		return
	_connect_methods(size)
	await compare(work, "signal", 0.0 if size == 0 else 1.3 if size == 1 else 1.15, _publish, _emit)
	var lean_publish := func(count: int) -> void:
		for index in count:
			lean.publish(&"fired", index)
	var goal := 1.0 if size == 0 else 2.0 if size < 100 else 1.8
	await compare(work, "lean bus", goal, _publish, lean_publish)
	if size == 100:
		for listener in listeners:
			listener.add_to_group(&"fired")
		var call_group := func(count: int) -> void:
			for index in count:
				get_tree().call_group(&"fired", &"on_event", index)
		await compare(work, "call_group", 0.0, _publish, call_group)


func _others(size: int) -> void:
	reset(size)
	events = Events.new()
	add_child(events)
	for listener in listeners:
		bus.subscribe("player_xp_gained", listener)
		events.keyed.connect(listener.event_published)
		bus.subscribe(&"fired", listener.lambda())
		events.fired.connect(listener.lambda())
		bus.subscribe_instant(&"asked", listener.reply)
		lean.subscribe(&"asked", listener.reply)
	var publish_text := func(count: int) -> void:
		for index in count:
			bus.publish("player_xp_gained", index)
	var emit_text := func(count: int) -> void:
		for index in count:
			events.keyed.emit("player_xp_gained", index)
	var ask := func(count: int) -> void:
		for index in count:
			bus.publish_instant(&"asked", index)
	var ask_lean := func(count: int) -> void:
		for index in count:
			lean.publish_instant(&"asked", index)
	var work := "publish to %d Objects, String key" % size
	await compare(work, "two-argument signal", 1.1, publish_text, emit_text)
	await compare("publish to %d lambdas" % size, "signal", 0.9, _publish, _emit)
	await compare("publish_instant to %d" % size, "lean bus", 1.5, ask, ask_lean)


func _publish(count: int) -> void:
	for index in count:
		bus.publish(&"fired", index)


func _emit(count: int) -> void:
	for index in count:
		events.fired.emit(index)
