extends "../rows.gd"
## The growth of the process's resident memory, per thing made. Nothing is freed before the end, so
## that no row reuses the memory of another. Linux only.

signal fired(value: int)

const Stack := preload("stack.gd")
const SIZE := 200_000

var _kept := []


func run() -> void:
	if OS.get_name() != "Linux" or not wants("memory"):
		return
	reset(SIZE)
	var subscribe := func() -> void:
		for listener in listeners:
			bus.subscribe(&"fired", listener.on_event)
		bus.publish(&"fired", 1)
	var connect_all := func() -> void:
		for listener in listeners:
			fired.connect(listener.on_event)
	var sizes := [_measure(subscribe), _measure(connect_all)]
	report("memory per subscription", "signal connection", 1.0, sizes[0], sizes[1], "B")
	var types := {automaton = [PushdownAutomata, Stack.Lean], state = [Stack.Top, Stack.LeanTop]}
	for thing: String in types:
		sizes = types[thing].map(func(type): return _measure(_make.bind(type)))
		report("memory per " + thing, "lean automaton", 0.0, sizes[0], sizes[1], "B")
	for node: Node in _kept:
		node.free()


func _make(type: Variant) -> void:
	for number in SIZE:
		_kept.append(type.new())


func _measure(work: Callable) -> float:
	var before := _resident_bytes()
	work.call()
	return float(_resident_bytes() - before) / SIZE


func _resident_bytes() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var line := status.get_line()
	while not line.begins_with("VmRSS:"):
		line = status.get_line()
	return line.to_int() * 1024
