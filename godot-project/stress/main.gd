extends Node
## Drives buses, brokers and automata at random, from listeners, hooks, destructors and four
## workers, and compares them with models. Prints `ok` if nothing differed and memory stayed flat.

const OPERATIONS_PER_FRAME := 2000
## The caches and queues reach their full size within this part of the run.
const WARM_UP := 0.3
const ALLOWED_GROWTH_BYTES := 4 << 20
const Events := preload("events.gd")
const Stacks := preload("stacks.gd")
const Workers := preload("workers.gd")

var _settings := {"seed": 1, "operations": 100_000, "quit-at": -1}
var _events: Events
var _stacks: Stacks
var _workers: Workers


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		_settings[argument.trim_prefix("--").get_slice("=", 0)] = (
			argument.get_slice("=", 1).to_int()
		)
	seed(_settings.seed)
	_events = Events.new()
	_stacks = Stacks.new()
	_workers = Workers.new()
	for part: Node in [_events, _stacks, _workers]:
		add_child(part)
	var probe: Object = ClassDB.instantiate(&"PubSubProbe")
	var warm := []
	while _operations() < _settings.operations:
		var frame_end := _operations() + OPERATIONS_PER_FRAME
		_workers.allow(OPERATIONS_PER_FRAME >> 2)
		while _operations() < frame_end:
			(_events if randi() % 4 > 0 else _stacks).step()
			if _settings["quit-at"] >= 0 and _operations() >= _settings["quit-at"]:
				print("ok")
				get_tree().quit()
				return
		await get_tree().process_frame
		if warm.is_empty() and _operations() > _settings.operations * WARM_UP:
			warm = [probe.get_heap_bytes(), _object_count()]
	await _workers.finish()
	var growth := [probe.get_heap_bytes() - warm[0], _object_count() - warm[1]]
	var counts := [_operations(), _events.deliveries + _workers.deliveries, growth[0], growth[1]]
	print("%d operations, %d deliveries; grew by %d heap bytes and %d objects" % counts)
	if growth[0] > ALLOWED_GROWTH_BYTES or growth[1] > OPERATIONS_PER_FRAME:
		push_error("memory is not flat")
	print("ok")
	get_tree().quit()


func _operations() -> int:
	return _events.operations + _stacks.operations + _workers.operations()


func _object_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))
