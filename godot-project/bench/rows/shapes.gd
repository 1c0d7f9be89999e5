extends "../rows.gd"
## Other keys, argument counts, options and call sites, with 3 listeners unless a row says more.

signal nothing_happened
signal six_happened(a: int, b: int, c: int, d: int, e: int, f: int)

var key: Variant = &"k"


func run() -> void:
	for each: Variant in ["a_rather_long_key_for_an_event/with/a/path", 7, self, Vector2i(3, 4)]:
		_subscribe(each)
		await compare("%s key" % type_string(typeof(each)), "lean bus", 1.0, _ours, _lean)
	for option: String in ["priority", "owner", "with_key", "when"]:
		await _with_option(option)
	_subscribe(&"k", 3, {from = self})
	var send := func(count: int) -> void:
		for index in count:
			bus.send(self, key, index)
	await compare("option from", "lean bus", 1.0, send, _lean)
	await _argument_counts()
	await _call_sites()
	await _many_scripts()
	await _traced()


func _subscribe(new_key: Variant, size := 3, options := {}) -> void:
	reset(size)
	key = new_key
	for listener in listeners:
		bus.subscribe(key, listener.on_event, options)
		lean.subscribe(key, listener.on_event)


func _with_option(option: String) -> void:
	_subscribe(
		&"k",
		3,
		{option: {priority = 5, owner = self, with_key = true, when = is_inside_tree}[option]}
	)
	var conditions: Array[Callable] = [is_inside_tree, is_inside_tree, is_inside_tree]
	var lean_when := func(count: int) -> void:
		for index in count:
			lean.publish_when(key, index, conditions)
	await compare(
		"option " + option, "lean bus", 1.0, _ours, lean_when if option == "when" else _lean
	)


func _argument_counts() -> void:
	reset(3)
	for listener in listeners:
		bus.subscribe(&"none", listener.on_none)
		bus.subscribe(&"six", listener.on_six)
		bus.subscribe(&"k", listener.event_published.bind(1))
		lean.subscribe(&"k", listener.event_published.bind(1))
		nothing_happened.connect(listener.on_none)
		six_happened.connect(listener.on_six)
	var none := func(count: int) -> void:
		for index in count:
			bus.publish(&"none")
	var emit_none := func(count: int) -> void:
		for index in count:
			nothing_happened.emit()
	var six := func(count: int) -> void:
		for index in count:
			bus.publish(&"six", index, 2, 3, 4, 5, 6)
	var emit_six := func(count: int) -> void:
		for index in count:
			six_happened.emit(index, 2, 3, 4, 5, 6)
	await compare("0 arguments", "signal", 1.0, none, emit_none)
	await compare("6 arguments", "signal", 1.0, six, emit_six)
	await compare("bound methods", "lean bus", 1.0, _ours, _lean)


func _call_sites() -> void:
	_subscribe(&"k")
	var untyped := func(count: int, target: Variant) -> void:
		for index in count:
			target.publish(key, index)
	await compare("untyped call site", "lean bus", 1.0, untyped.bind(bus), untyped.bind(lean))
	for listener in listeners:
		PubSub.subscribe(key, listener.on_event)
	var autoload := func(count: int) -> void:
		for index in count:
			PubSub.publish(key, index)
	await compare("through the autoload", "lean bus", 1.0, autoload, _lean)
	PubSub.clear()


func _many_scripts() -> void:
	_subscribe(&"k", 0)
	for number in 100:
		var script := GDScript.new()
		script.source_code = 'extends "res://bench/peers/listener.gd"\n'
		script.source_code += "func on_own(_value: int) -> void:\n\tcalls += 1\n"
		script.reload()
		listeners.append(script.new())
		add_child(listeners[-1])
		bus.subscribe(key, Callable(listeners[-1], &"on_own"))
		lean.subscribe(key, Callable(listeners[-1], &"on_own"))
	await compare("100 listeners of 100 scripts", "lean bus", 1.0, _ours, _lean)


func _traced() -> void:
	_subscribe(&"k", 10)
	var publish := func(count: int, payload: Variant, is_traced: bool) -> void:
		if is_traced:
			bus.start_trace()
		for index in count:
			bus.publish(key, payload)
		bus.stop_trace()
	var payloads := {"an int": 1, "a small Dictionary": {hp = 3}, "100,000 items": range(100_000)}
	for title: String in payloads:
		var sides := [true, false].map(func(on): return publish.bind(payloads[title], on))
		await compare("traced, 10 listeners, " + title, "ours, untraced", 0.5, sides[0], sides[1])


func _ours(count: int) -> void:
	for index in count:
		bus.publish(key, index)


func _lean(count: int) -> void:
	for index in count:
		lean.publish(key, index)
