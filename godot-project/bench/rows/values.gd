extends "../rows.gd"
## Services and sticky values, among 1,000 others.

const CODE := {
	"has_service": "it.has_service(7)",
	"wait_for_service, present": "await it.wait_for_service(7)",
	"register_service, unregister_service": "it.register_service(-1, 1); it.unregister_service(-1)",
	"publish_sticky to 1": "it.publish_sticky(&'score', index)",
	"get_sticky": "it.get_sticky(&'score')",
	"publish_sticky, clear_sticky": "it.publish_sticky(&'brief', 1); it.clear_sticky(&'brief')",
}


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
	for work: String in CODE:
		await compare_code(work, "lean bus", 1.0, CODE[work], bus, lean)
