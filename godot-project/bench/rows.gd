extends Node
## The base of each group of rows: times our way and a peer's in turns, and prints the ratio.

const ROUNDS := 31
const ROUND_USEC := 4000
const Listener := preload("peers/listener.gd")
const LeanBus := preload("peers/lean_bus.gd")

var filter := ""
var bus: PubSubBus
var lean: LeanBus
var listeners: Array[Listener] = []

var _has_header := false


## Starts a row with empty buses and this many new listeners.
func reset(listener_count := 0) -> void:
	for node in get_children():
		node.free()
	bus = PubSubBus.new()
	lean = LeanBus.new()
	add_child(bus)
	add_child(lean)
	listeners = []
	var holder := Node.new()
	for index in listener_count:
		listeners.append(Listener.new())
		holder.add_child(listeners[-1])
	add_child(holder)


func wants(work: String) -> bool:
	return filter.is_empty() or filter in work


## Each side is a function of a count, which does the work that often. It may await, and may return
## the microseconds that count. Both must make the same number of listener calls per repetition.
func compare(work: String, peer: String, goal: float, ours: Callable, theirs: Callable, per := 1):
	if not wants(work):
		return
	var sides: Array[Callable] = [ours, theirs]
	var counts: Array[int] = [await _calibrate(ours), await _calibrate(theirs)]
	var calls: Array[float] = [0.0, 0.0]
	var times: Array[Array] = [[], []]
	for turn in ROUNDS:
		for side in 2:
			var before := _total_calls()
			times[side].append(await _time(sides[side], counts[side]) * 1000.0 / counts[side] / per)
			calls[side] = float(_total_calls() - before) / counts[side]
	if calls[0] != calls[1]:
		push_error("%s: the sides made %s listener calls per repetition" % [work, calls])
	# By pairs of neighbouring rounds, which a busy machine slows alike.
	var ratio := median(range(ROUNDS).map(func(turn): return times[1][turn] / times[0][turn]))
	report(work, peer, goal, median(times[0]), median(times[1]), "ns", ratio)


## A goal of 0 means that the row is only reported.
func report(work: String, peer: String, goal: float, ours, theirs, unit: String, ratio := 0.0):
	if not _has_header:
		_has_header = true
		print("\n### %s\n" % name.capitalize())
		print("| work | peer | ours | peer's | ratio | goal |\n|---|---|--:|--:|--:|---|")
	ratio = snappedf(ratio if ratio > 0.0 else float(theirs) / ours, 0.01)
	var verdict := "" if goal == 0.0 else "%s%s" % [goal, "" if ratio >= goal else " **short**"]
	var cells := [work, peer, ours, unit, theirs, unit, ratio, verdict]
	print("| %s | %s | %.0f %s | %.0f %s | %.2f | %s |" % cells)


## Compares two targets on the same statements, in which `it` is the target and `index` counts up.
## They are compiled into a loop, because calling a lambda would take longer than many of them.
func compare_code(work: String, peer: String, goal: float, code: String, ours, theirs) -> void:
	var script := GDScript.new()
	script.source_code = "static func run(count, it):\n\tfor index in count:\n\t\t" + code
	if script.reload() == OK:
		await compare(work, peer, goal, script.run.bind(ours), script.run.bind(theirs))


func median(values: Array) -> float:
	values.sort()
	return values[values.size() >> 1]


func _total_calls() -> int:
	var total := 0
	for listener in listeners:
		total += listener.calls
	return total


func _time(side: Callable, count: int) -> int:
	var start := Time.get_ticks_usec()
	var own_time: Variant = await side.call(count)
	return own_time if own_time is int else Time.get_ticks_usec() - start


func _calibrate(side: Callable) -> int:
	var count := 1
	await _time(side, count)
	while await _time(side, count) < ROUND_USEC:
		count *= 2
	return count
