extends "../rows.gd"
## The time per item at two sizes. A ratio of 1 is linear growth; 0.1 would be quadratic.

const SMALL := 5000
const LARGE := 50_000
## Each runs once per item, in stages. `own` is the item's listener and `all` holds all of them.
const WORK := {
	"one listener on many keys, removed key by key":
	["it.subscribe(index, all[0].on_event)", "it.unsubscribe(all[0].on_event, index)"],
	"one bound method for many values":
	["it.subscribe(1, all[0].on_event.bind(index))", "it.unsubscribe(all[0].on_event.bind(index))"],
	"one method for many owners":
	["it.subscribe(1, all[0].on_event, {owner = own})", "it.remove_owner(own)"],
	"lambdas with priorities":
	["it.subscribe(1, own.lambda(), {priority = index % 100})", "it.unsubscribe(own)"],
	"named receivers with their own patterns":
	[
		"it.add_receiver(own, str(index), '*_%d' % index, own.receive)",
		"it.remove_receiver(str(index))"
	],
	"sticky values, then their subscribers":
	["it.publish_sticky(index, 1)", "it.subscribe(index, own.on_event)"],
	"services": ["it.register_service(index, own)", "it.unregister_service(index)"],
	"async events": ["it.subscribe(index, own.on_event); it.publish_async(index)", "it.process()"],
	"waits with timeouts": ["it.wait_for(index, 60.0)", "it.publish(index)"],
	"one method on many objects' signals":
	["it.subscribe(own.pinged, all[0].on_event)", "it.unsubscribe(all[0].on_event, own.pinged)"],
	"forwarded signals": ["it.forward(own)", "it.stop_forwarding(own)"],
	"rules":
	[
		"(it.get_broker() if index else it.create_broker()).register('Node', 'k', own.receive)",
		"it.get_broker().unregister(index + 1)"
	],
}


func run() -> void:
	reset(LARGE)
	for work: String in WORK.keys().filter(wants):
		var script := GDScript.new()
		script.source_code = "static func run(count, it, all):\n"
		for stage: String in WORK[work]:
			script.source_code += (
				"\tfor index in count:\n\t\tvar own = all[index]\n\t\t%s\n" % stage
			)
		script.reload()
		var times := [LARGE, SMALL].map(_time_per_item.bind(script))
		report("%s, %d" % [work, LARGE], "ours, %d" % SMALL, 0.0, times[0], times[1], "ns")


func _time_per_item(size: int, script: Script) -> float:
	var times := []
	for turn in 5:
		var start := Time.get_ticks_usec()
		script.run(size, bus, listeners)
		bus.clear()
		times.append((Time.get_ticks_usec() - start) * 1000.0 / size)
	return median(times)
