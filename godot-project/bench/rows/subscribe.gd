extends "../rows.gd"
## Adding and removing listeners, per listener.

signal fired(value: int)


func run() -> void:
	for size: int in [20, 2000, 20_000, 200_000]:
		var work := "subscribe, then unsubscribe, %d on one key" % size
		if wants(work):
			reset(size)
			await compare(work, "connect, disconnect", 1.0, _subscribe_all, _connect_all, size)
	reset(2000)
	for way: String in ["id", "Object", "remove_owner", "clear", "instant"]:
		var work := "subscribe 2000, remove by " + way
		await compare(work, "connect, disconnect", 1.0, _remove_by.bind(way), _connect_all, 2000)
	await _between_publishes()
	await _once_and_receivers()


func _subscribe_all(count: int) -> void:
	for repeat in count:
		for listener in listeners:
			bus.subscribe(&"fired", listener.on_event)
		for listener in listeners:
			bus.unsubscribe(listener.on_event, &"fired")


func _connect_all(count: int) -> void:
	for repeat in count:
		for listener in listeners:
			fired.connect(listener.on_event)
		for listener in listeners:
			fired.disconnect(listener.on_event)


func _remove_by(count: int, way: String) -> void:
	for repeat in count:
		var ids := []
		for listener in listeners:
			if way == "instant":
				bus.subscribe_instant(&"fired", listener.on_event)
			else:
				ids.append(bus.subscribe(&"fired", listener.on_event))
		match way:
			"id", "Object":
				for each: Variant in ids if way == "id" else listeners:
					bus.unsubscribe(each)
			"remove_owner":
				for listener in listeners:
					bus.remove_owner(listener)
			"instant":
				bus.clear_instant_events()
			"clear":
				bus.clear()


func _between_publishes() -> void:
	reset(100)
	for listener in listeners:
		bus.subscribe(&"fired", listener.on_event)
		fired.connect(listener.on_event)
	var ours := func(count: int) -> void:
		for index in count:
			bus.unsubscribe(listeners[index % 100].on_event, &"fired")
			bus.subscribe(&"fired", listeners[index % 100].on_event)
			bus.publish(&"fired", index)
	var theirs := func(count: int) -> void:
		for index in count:
			fired.disconnect(listeners[index % 100].on_event)
			fired.connect(listeners[index % 100].on_event)
			fired.emit(index)
	await compare("one of 100 replaced before each publish", "signal", 1.0, ours, theirs)


func _once_and_receivers() -> void:
	reset(1)
	var callback := listeners[0].on_event
	var options := {once = true}
	var once := func(count: int) -> void:
		for index in count:
			bus.subscribe(&"fired", callback, options)
			bus.publish(&"fired", index)
	var one_shot := func(count: int) -> void:
		for index in count:
			fired.connect(callback, CONNECT_ONE_SHOT)
			fired.emit(index)
	await compare("subscribe once, publish", "one-shot signal", 1.0, once, one_shot)
	var receivers := func(count: int, target: Variant) -> void:
		for index in count:
			target.add_receiver(self, "counter", "*_died", callback)
			target.remove_receiver("counter")
	var work := "add_receiver, remove_receiver"
	await compare(work, "lean bus", 1.0, receivers.bind(bus), receivers.bind(lean))
