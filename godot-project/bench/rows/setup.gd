extends "../rows.gd"
## What a game does at its start, or to look inside. 100 listeners.

signal forwarded(value: int)

const RULE_COUNT := 200
const RULE_FILE := "user://bench_rules.json"
const RULE_SCRIPT := "res://bench/peers/rule.gd"


func run() -> void:
	reset(100)
	for listener in listeners:
		bus.subscribe(&"k", listener.on_event)
		lean.subscribe(&"k", listener.on_event)
	await compare_code("get_subscribers", "lean bus", 1.0, "it.get_subscribers(&'k')", bus, lean)
	await compare_code("get_stats", "lean bus", 1.0, "it.get_stats()", bus, lean)
	await _read_trace()
	await _listen()
	await _fill_broker()


func _read_trace() -> void:
	bus.start_trace(100)
	bus.subscribe(&"traced", listeners[0].on_event)
	for index in 100:
		bus.publish(&"traced", index)
	bus.stop_trace()
	var kept := bus.get_trace()
	await _once("get_trace, 100 events", "copying a list", bus.get_trace, kept.duplicate.bind(true))


func _listen() -> void:
	var callback := listeners[0].on_event
	var connection := func() -> void:
		forwarded.connect(callback)
		forwarded.disconnect(callback)
	var ways := {}
	ways["subscribe_pattern, unsubscribe"] = _by_pattern.bind(callback)
	ways["subscribe_instant, unsubscribe_instant"] = _by_instant.bind(callback)
	ways["forward, stop_forwarding"] = _by_forwarding
	ways["create_broker, start, is_running, stop"] = _by_broker
	for work: String in ways:
		await _once(work, "connect, disconnect", ways[work], connection)


func _by_pattern(callback: Callable) -> void:
	bus.unsubscribe(bus.subscribe_pattern("*_died", callback))


func _by_instant(callback: Callable) -> void:
	bus.unsubscribe_instant(bus.subscribe_instant(&"k", callback))


func _by_forwarding() -> void:
	bus.forward(forwarded)
	bus.stop_forwarding(forwarded)


func _by_broker() -> void:
	bus.create_broker().start()
	if bus.get_broker().is_running():
		bus.get_broker().stop()


func _fill_broker() -> void:
	var broker := bus.create_broker()
	var callback := listeners[0].receive
	var register := func() -> void: broker.unregister(broker.register(Listener, "hit", callback))
	var lean_register := func() -> void:
		lean.subs.get_or_add("hit", {}).get_or_add(Listener, []).append(callback)
		lean.subs.hit[Listener].erase(callback)
	await _once("register, unregister", "lean broker", register, lean_register)
	var titles := {}
	for number in RULE_COUNT:
		titles["hit_%d" % number] = [{script_file = RULE_SCRIPT}]
	FileAccess.open(RULE_FILE, FileAccess.WRITE).store_string(JSON.stringify({Node = titles}))
	var work := "load_rules, %d rules" % RULE_COUNT
	await _once(work, "lean broker", broker.load_rules.bind(RULE_FILE), _load_lean)
	var load_script := func() -> void:
		broker.load_script(RULE_SCRIPT)
		broker.clear()
	var lean_load_script := func() -> void:
		var script: Script = load(RULE_SCRIPT)
		lean.subs[script.BROKER_RULE.title] = {script.BROKER_RULE.type: [script.run]}
	await _once("load_script, clear", "lean broker", load_script, lean_load_script)


func _load_lean() -> void:
	var rules: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(RULE_FILE))
	for type: String in rules:
		for title: String in rules[type]:
			lean.subs[title] = {type: [load(rules[type][title][0].script_file).run]}


func _once(work: String, peer: String, ours: Callable, theirs: Callable) -> void:
	await compare(work, peer, 1.0, _repeat.bind(ours), _repeat.bind(theirs))


func _repeat(count: int, work: Callable) -> void:
	for index in count:
		work.call()
