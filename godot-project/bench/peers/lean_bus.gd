# gdlint: disable=max-public-methods
extends Node
## What a careful user would write in GDScript. It does nothing that PubSub does not.

var subs := {}
var services := {}
var sticky := {}
var receivers := {}
var patterns: Array[String] = []
var pattern_callbacks: Array[Callable] = []
var async_budget_usec := 0

var _queue: Array[Array] = []
var _next := 0
var _serial := 0
var _waits := {}


class Broadcast:
	var from: Object
	var title: Variant
	var data: Variant
	var uniqueid: int
	var handled := false


class Wait:
	signal ended(result: Variant)


func subscribe(key: Variant, callable: Callable) -> void:
	subs.get_or_add(key, []).append(callable)


func publish(key: Variant, payload: Variant) -> void:
	var list: Variant = subs.get(key)
	if list != null:
		for callable: Callable in list.duplicate():
			if callable.is_valid():
				callable.call(payload)


func publish_when(key: Variant, payload: Variant, conditions: Array[Callable]) -> void:
	var index := 0
	for callable: Callable in subs.get(key).duplicate():
		if callable.is_valid() and conditions[index].call():
			callable.call(payload)
		index += 1


func publish_instant(key: Variant, payload: Variant) -> Array:
	var replies := []
	var list: Variant = subs.get(key)
	if list != null:
		for callable: Callable in list.duplicate():
			if callable.is_valid():
				replies.append(callable.call(payload))
	return replies


func publish_and_wait(key: Variant, payload: Variant) -> Array:
	var replies := []
	for callable: Callable in subs.get(key).duplicate():
		if callable.is_valid():
			replies.append(await callable.call(payload))
	return replies


func publish_to_random(key: Variant, payload: Variant) -> bool:
	var callable: Callable = subs.get(key).pick_random()
	if callable.is_valid():
		callable.call(payload)
	return true


func publish_async(key: Variant, payload: Variant) -> void:
	for callable: Callable in subs.get(key):
		_queue.append([callable, payload])


func process() -> bool:
	if _next == _queue.size():
		_queue.clear()
		_next = 0
		return false
	var delivery := _queue[_next]
	_next += 1
	if delivery[0].is_valid():
		delivery[0].call(delivery[1])
	return true


func process_for(usec: int) -> void:
	var end := Time.get_ticks_usec() + usec
	while process() and Time.get_ticks_usec() < end:
		pass


func get_pending_count() -> int:
	return _queue.size() - _next


func publish_sticky(key: Variant, payload: Variant) -> void:
	sticky[key] = payload
	publish(key, payload)


func get_sticky(key: Variant, default: Variant = null) -> Variant:
	return sticky.get(key, default)


func clear_sticky(key: Variant) -> void:
	sticky.erase(key)


func wait_for(key: Variant) -> Signal:
	var wait := Wait.new()
	_waits.get_or_add(key, []).append(wait)
	return wait.ended


func end_waits(key: Variant, payload: Variant) -> void:
	var waits: Array = _waits[key]
	_waits.erase(key)
	for wait: Wait in waits:
		wait.ended.emit(payload)


func register_service(id: Variant, service: Variant) -> void:
	services[id] = service


func unregister_service(id: Variant) -> bool:
	return services.erase(id)


func get_service(id: Variant) -> Variant:
	return services.get(id)


func has_service(id: Variant) -> bool:
	return services.has(id)


func wait_for_service(id: Variant) -> Variant:
	return services[id] if services.has(id) else wait_for(id)


func get_subscribers(key: Variant) -> Array[Dictionary]:
	var listed: Array[Dictionary] = []
	for callable: Callable in subs.get(key):
		var entry := {id = 0, kind = "exact", listener = callable, name = "", priority = 0}
		entry.owner = callable.get_object()
		entry.filter = key
		listed.append(entry)
	return listed


func get_stats() -> Dictionary:
	var count := 0
	for list: Array in subs.values():
		for callable: Callable in list:
			count += int(callable.is_valid())
	return {subscriptions = count, services = services.size(), sticky = sticky.size()}


func add_receiver(keeper: Object, receiver: String, filter: String, callback: Callable) -> void:
	receivers[receiver] = [keeper, filter, callback]


func remove_receiver(receiver: String) -> bool:
	return receivers.erase(receiver)


func make_broadcast(from: Object, title: Variant, data: Variant) -> Broadcast:
	var broadcast := Broadcast.new()
	_serial += 1
	broadcast.from = from
	broadcast.title = title
	broadcast.data = data
	broadcast.uniqueid = _serial
	return broadcast


func send(from: Object, title: Variant, data: Variant) -> void:
	var broadcast := make_broadcast(from, title, data)
	for callable: Callable in subs.get(title).duplicate():
		if callable.is_valid():
			callable.call(broadcast)
			if broadcast.handled:
				break


func send_matching(from: Object, title: String, data: Variant) -> void:
	var broadcast := make_broadcast(from, title, data)
	for index in patterns.size():
		if title.match(patterns[index]):
			pattern_callbacks[index].call(broadcast)


## `subs` holds, by title and then by script, the actions of a broker's rules.
func send_to_broker(from: Object, title: String, data: Variant) -> void:
	var by_script: Dictionary = subs[title]
	var lists := []
	var script: Script = from.get_script()
	while script != null:
		if by_script.has(script):
			lists.push_front(by_script[script])
		script = script.get_base_script()
	var broadcast := make_broadcast(from, title, data)
	for actions: Array in lists:
		for action: Callable in actions:
			if action.is_valid():
				action.call(broadcast)
				if broadcast.handled:
					return
