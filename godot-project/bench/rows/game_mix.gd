extends "../rows.gd"
## 5,000 entities listen to 3 of 200 keys each. Per frame 50 die, 50 spawn and 100 events go out.

const ENTITIES := 5000
const KEYS := 200
const FRAMES := 200
const TURNS := 7

var _keys: Array[StringName] = []
var _signals: Array[Signal] = []


func run() -> void:
	if not wants("game mix"):
		return
	for number in KEYS:
		_keys.append(StringName("event_%d" % number))
		add_user_signal(_keys[-1])
		_signals.append(Signal(self, _keys[-1]))
	var ours := []
	var theirs := []
	for turn in TURNS:
		ours.append(await _play(true))
		theirs.append(await _play(false))
	if ours[0].calls != theirs[0].calls:
		push_error("the sides made %d and %d listener calls" % [ours[0].calls, theirs[0].calls])
	for frame: String in ["median", "worst"]:
		var typical := func(plays: Array) -> float:
			return median(plays.map(func(one): return one[frame]))
		var goal := 1.0 if frame == "median" else 0.0
		report(
			"game mix, %s frame" % frame,
			"signals",
			goal,
			typical.call(ours),
			typical.call(theirs),
			"µs"
		)


## Times whole frames, so that the bus's own upkeep counts.
func _play(is_on_bus: bool) -> Dictionary:
	reset()
	seed(11)
	var entities: Array[Listener] = []
	for number in ENTITIES:
		entities.append(_spawn(is_on_bus))
	var sleep_usec := OS.low_processor_usage_mode_sleep_usec
	OS.low_processor_usage_mode_sleep_usec = 0
	var times := []
	var calls := 0
	for frame in FRAMES:
		var start := Time.get_ticks_usec()
		for death in 50:
			var index := randi() % ENTITIES
			calls += entities[index].calls
			entities[index].free()
			entities[index] = _spawn(is_on_bus)
		for event in 100:
			if is_on_bus:
				bus.publish(_keys[randi() % KEYS], event)
			else:
				_signals[randi() % KEYS].emit(event)
		await get_tree().process_frame
		times.append(Time.get_ticks_usec() - start)
	OS.low_processor_usage_mode_sleep_usec = sleep_usec
	for entity in entities:
		entity.free()
	return {median = median(times), worst = times.max(), calls = calls}


func _spawn(is_on_bus: bool) -> Listener:
	var entity := Listener.new()
	var first := randi()
	for key: int in [first % KEYS, (first + 67) % KEYS, (first + 131) % KEYS]:
		if is_on_bus:
			bus.subscribe(_keys[key], entity.on_event)
		else:
			_signals[key].connect(entity.on_event)
	return entity
