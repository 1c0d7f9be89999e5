extends "../rows.gd"
## `publish` beside a bare native method that only calls the same listeners.


func run() -> void:
	for size: int in [1, 10, 100, 1000]:
		reset(size)
		var probe: Object = ClassDB.instantiate(&"PubSubProbe")
		probe.set_listeners(listeners)
		for listener in listeners:
			bus.subscribe(&"fired", listener.on_event)
		var ours := func(count: int, target: Variant) -> void:
			for index in count:
				target.publish(&"fired", index)
		var bare := func(count: int) -> void:
			for index in count:
				probe.call_listeners(&"fired", index)
		var work := "publish to %d methods" % size
		await compare(work, "the engine's floor", 0.0 if size == 1 else 0.87, ours.bind(bus), bare)
