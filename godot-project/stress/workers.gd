extends Node
## Four threads on one bus. Each numbers its events, and every number must arrive once, in order.

const COUNT := 4

var deliveries := 0

var _bus := PubSubBus.new()
var _threads: Array[Thread] = []
var _tickets := Semaphore.new()
var _is_stopping := false
## By worker: the deferred events, the async events and the operations.
var _sent: Array[Array] = []
var _arrived: Array[Array] = []


func _ready() -> void:
	add_child(_bus)
	_bus.async_budget_usec = 1_000_000
	_bus.subscribe_pattern("numbered_*", _on_arrival)
	for worker in COUNT:
		_sent.append([0, 0, 0])
		_arrived.append([0, 0])
	for worker in COUNT:
		_threads.append(Thread.new())
		_threads[-1].start(_work.bind(worker, randi()))


func _exit_tree() -> void:
	_stop()


## Lets the workers do this many more operations between them.
func allow(operation_count: int) -> void:
	_tickets.post(operation_count)


func operations() -> int:
	return _sent[0][2] + _sent[1][2] + _sent[2][2] + _sent[3][2]


func finish() -> void:
	_stop()
	for frame in 3:
		await get_tree().process_frame
	for worker in COUNT:
		if _arrived[worker] != _sent[worker].slice(0, 2):
			push_error(
				"worker %d sent %s, and %s arrived" % [worker, _sent[worker], _arrived[worker]]
			)


func _stop() -> void:
	_is_stopping = true
	_tickets.post(COUNT)
	while not _threads.is_empty():
		_threads.pop_back().wait_to_finish()


func _work(worker: int, own_seed: int) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = own_seed
	var sent := _sent[worker]
	var key := "numbered_%d" % worker
	var ids := []
	_tickets.wait()
	while not _is_stopping:
		sent[2] += 1
		match random.randi() % 6:
			0, 1:
				var way: String = ["publish", "publish_deferred", "publish_sticky"][
					random.randi() % 3
				]
				_bus.call(way, key, [worker, 0, sent[0]])
				sent[0] += 1
			2:
				_bus.publish_async(key, [worker, 1, sent[1]])
				sent[1] += 1
			3:
				_bus.register_service(worker, sent[2])
				if _bus.get_service(worker) != sent[2]:
					push_error("a service was lost")
			_:
				var captured := RefCounted.new()
				ids.append(_bus.subscribe("numbered_0", func() -> Object: return captured))
				if ids.size() > 3 and _bus.unsubscribe(ids.pop_front()) != 1:
					push_error("a subscription was lost")
		_tickets.wait()


func _on_arrival(payload: Array) -> void:
	deliveries += 1
	if payload[2] != _arrived[payload[0]][payload[1]]:
		push_error("%s was doubled or out of order" % [payload])
	_arrived[payload[0]][payload[1]] = payload[2] + 1
