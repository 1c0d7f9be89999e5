extends "../rows.gd"
## Services and sticky values, among 1,000 others.


func run() -> void:
	reset(1)
	for target: Variant in [bus, lean]:
		for id in 1000:
			target.register_service(id, self)
			target.publish_sticky("key_%d" % id, id)
		target.register_service(&"spawner", self)
		target.subscribe(&"score", listeners[0].on_event)
	for id: Variant in [7, &"spawner"]:
		var ours := func(count: int) -> void:
			for index in count:
				bus.get_service(id)
		var theirs := func(count: int) -> void:
			for index in count:
				lean.get_service(id)
		await compare("get_service, %s id" % type_string(typeof(id)), "lean bus", 1.0, ours, theirs)
	var sides := {
		"has_service": _has,
		"register_service, unregister_service": _register,
		"publish_sticky to 1": _publish,
		"get_sticky": _read,
		"publish_sticky, clear_sticky": _clear,
	}
	for work: String in sides:
		await compare(work, "lean bus", 1.0, sides[work].bind(bus), sides[work].bind(lean))


func _has(count: int, target: Variant) -> void:
	for index in count:
		target.has_service(7)


func _register(count: int, target: Variant) -> void:
	for index in count:
		target.register_service(-1, self)
		target.unregister_service(-1)


func _publish(count: int, target: Variant) -> void:
	for index in count:
		target.publish_sticky(&"score", index)


func _read(count: int, target: Variant) -> void:
	for index in count:
		target.get_sticky(&"score")


func _clear(count: int, target: Variant) -> void:
	for index in count:
		target.publish_sticky(&"brief", index)
		target.clear_sticky(&"brief")
