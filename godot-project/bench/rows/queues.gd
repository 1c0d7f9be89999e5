extends "../rows.gd"
## Events that are delivered later, to one listener, or waited for. 10 listeners.

const CODE := {
	"publish_async, process": "it.publish_async(&'k', index)\n\t\twhile it.process(): pass",
	"publish_async, process_for": "it.publish_async(&'k', index); it.process_for(1_000_000)",
	"get_pending_count": "it.get_pending_count()",
	"async_budget_usec, set and get": "it.async_budget_usec = it.async_budget_usec",
	"publish_to_random": "it.publish_to_random(&'k', index)",
	"publish_and_wait, none awaiting": "await it.publish_and_wait(&'k', index)",
}


func run() -> void:
	reset(10)
	for listener in listeners:
		bus.subscribe(&"k", listener.on_event)
		lean.subscribe(&"k", listener.on_event)
	for work: String in CODE:
		await compare_code(work, "lean bus", 1.0, CODE[work], bus, lean)
	await compare("wait_for, publish", "lean bus", 1.0, _wait_ours, _wait_lean)
	var ours := func(count: int) -> void:
		for index in count:
			bus.publish_deferred(&"k", index)
	var theirs := func(count: int) -> void:
		for index in count:
			lean.publish.call_deferred(&"k", index)
	var peer := "lean bus, call_deferred"
	await compare("publish_deferred", peer, 1.0, _flushed.bind(ours), _flushed.bind(theirs))
	var on_worker := func(count: int, work: Callable) -> void:
		var thread := Thread.new()
		thread.start(work.bind(count))
		thread.wait_to_finish()
	var from_worker := [ours, theirs].map(func(work): return _flushed.bind(on_worker.bind(work)))
	await compare("publish from a worker", peer, 1.0, from_worker[0], from_worker[1])


## Times the queueing and the flush, but not the wait for it.
func _flushed(count: int, queue: Callable) -> int:
	var marks := []
	var mark := func() -> void: marks.append(Time.get_ticks_usec())
	mark.call_deferred()
	mark.call()
	queue.call(count)
	mark.call()
	mark.call_deferred()
	await get_tree().process_frame
	await get_tree().process_frame
	return marks[1] - marks[0] + marks[3] - marks[2]


func _wait(target: Variant) -> void:
	listeners[0].calls += await target.wait_for(&"awaited")


func _wait_ours(count: int) -> void:
	for index in count:
		_wait(bus)
		bus.publish(&"awaited", 1)


func _wait_lean(count: int) -> void:
	for index in count:
		_wait(lean)
		lean.end_waits(&"awaited", 1)
