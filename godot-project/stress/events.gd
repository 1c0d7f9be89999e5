extends Node
## Random work on one bus, with a list of subscriptions as its model. Each event carries the
## deliveries that the model expects, and each listener checks that it is the next of them.

const KEYS: Array = ["a", "ab", "b", 1]
const PATTERNS: Array[String] = ["a*", "*b", "*"]
const MOST_SUBSCRIPTIONS := 24
const DEEPEST := 4

var operations := 0
var deliveries := 0

var _bus: PubSubBus
var _model: Array[Subscription] = []
var _senders: Array[Node] = [self, Node.new()]
var _pending := []
var _depth := 0
var _order := 0


class Subscription:
	var id := 0
	var order: int
	var kind: String
	var filter: Variant
	var priority := 0
	var once := false
	var from: Node
	var node: Node
	var is_live := true

	func hears(key: Variant, sender: Node, is_instant: bool) -> bool:
		if is_instant != (kind == "instant") or (from != null and from != sender):
			return false
		if kind == "rule":
			return sender != null and is_same(key, "a")
		if kind in ["pattern", "receiver"]:
			return key is String and key.match(filter)
		return is_same(filter, "") or is_same(filter, key)


class Ear:
	extends Node
	var on_heard: Callable

	func hear(expected: Array) -> void:
		on_heard.call(expected)

	func receive(broadcast: PubSubBroadcast) -> void:
		on_heard.call(broadcast.data)


## Goes on with the work from its destructor.
class Mourner:
	var on_freed: Callable

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE and on_freed.is_valid():
			on_freed.call()


func _init() -> void:
	_bus = PubSubBus.new()
	add_child(_senders[1])


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_depth = DEEPEST
		_end_all()
		_bus.free()


func step() -> void:
	if _depth >= DEEPEST:
		return
	operations += 1
	_depth += 1
	var roll := randi() % 1000
	if roll < 300:
		_subscribe()
	elif roll < 450 and not _model.is_empty():
		_remove(_model.pick_random())
	elif roll < 800:
		_publish()
	elif roll < 850:
		_queue()
	elif roll < 950:
		_process_one()
	elif roll < 998:
		var mourner := Mourner.new()
		mourner.on_freed = step
		_bus.register_service(randi() % 3, mourner)
	else:
		_start_over()
	_depth -= 1


func _subscribe() -> void:
	if _model.size() >= MOST_SUBSCRIPTIONS:
		return
	var new := Subscription.new()
	var ear := Ear.new()
	_order += 1
	new.order = _order
	new.node = ear
	new.kind = ["exact", "exact", "lambda", "instant", "pattern", "receiver", "rule"].pick_random()
	new.filter = (PATTERNS if new.kind in ["pattern", "receiver"] else KEYS + [""]).pick_random()
	ear.on_heard = _on_heard.bind(new)
	var options := {}
	if new.kind != "rule":
		new.priority = randi() % 3 - 1
		new.once = randi() % 4 == 0
		options = {priority = new.priority, once = new.once}
		if new.kind != "instant" and randi() % 5 == 0:
			new.from = _senders.pick_random()
			options.from = new.from
	_add(new, ear, options)
	_model.append(new)


func _add(new: Subscription, ear: Ear, options: Dictionary) -> void:
	match new.kind:
		"exact":
			new.id = _bus.subscribe(new.filter, ear.hear, options)
		"lambda":
			options.owner = ear
			new.id = _bus.subscribe(new.filter, func(list: Array) -> void: ear.hear(list), options)
		"instant":
			new.id = _bus.subscribe_instant(new.filter, ear.hear, options)
		"pattern":
			new.id = _bus.subscribe_pattern(new.filter, ear.hear, options)
		"receiver":
			_bus.add_receiver(ear, str(new.order), new.filter, ear.receive, options)
		"rule":
			for former in _model.filter(
				func(each: Subscription) -> bool: return each.kind == "rule"
			):
				_end(former)
			_bus.create_broker().register("Node", "a", ear.receive)
			_bus.get_broker().start()


func _remove(subscription: Subscription) -> void:
	var way := randi() % 4
	var removed := 1
	# Godot does not let a script free a node whose method is running.
	if way == 0 and _depth == 1:
		subscription.node.free()
	elif way <= 1:
		subscription.node.queue_free()
	elif subscription.kind == "rule":
		_bus.get_broker().stop()
	elif way == 2:
		removed = _bus.remove_owner(subscription.node)
	elif subscription.kind == "receiver":
		removed = int(_bus.remove_receiver(str(subscription.order)))
	elif subscription.kind == "instant":
		removed = _bus.unsubscribe_instant(subscription.id)
	else:
		removed = _bus.unsubscribe(subscription.id)
	if removed != 1:
		push_error("removing a %s removed %d" % [subscription.kind, removed])
	_end(subscription, way <= 1)


## The node lives on for a frame, so that a wrong delivery shows.
func _end(subscription: Subscription, is_freed := false) -> void:
	subscription.is_live = false
	_model.erase(subscription)
	if not is_freed:
		subscription.node.queue_free.call_deferred()


func _end_all() -> void:
	for subscription: Subscription in _model.duplicate():
		subscription.node.queue_free()
		_end(subscription, true)


func _expect(key: Variant, sender: Node, is_instant: bool) -> Array:
	var expected := _model.filter(func(each): return each.hears(key, sender, is_instant))
	expected.sort_custom(func(a, b): return [-a.priority, a.order] < [-b.priority, b.order])
	return expected


func _publish() -> void:
	var key: Variant = KEYS.pick_random()
	var way := randi() % 3
	var sender: Node = _senders.pick_random() if way == 0 else null
	var expected := _expect(key, sender, way == 1)
	if way == 0:
		_bus.send(sender, key, expected)
	elif way == 1:
		_bus.publish_instant(key, expected)
	else:
		_bus.publish(key, expected)
	if expected.any(func(each): return each.is_live):
		push_error("a delivery of %s was lost" % key)


func _queue() -> void:
	var key: Variant = KEYS.pick_random()
	if _pending.size() < 100:
		_pending.append_array(_expect(key, null, false))
		_bus.publish_async(key, _pending)


func _process_one() -> void:
	var is_due := _pending.any(func(each): return each.is_live)
	if _bus.process() != is_due:
		push_error("process() did not return %s" % is_due)
	if not is_due:
		_pending.clear()


## Clears the bus, or frees it in the middle of whatever it is doing.
func _start_over() -> void:
	for subscription: Subscription in _model.duplicate():
		_end(subscription)
	_pending = []
	if randi() % 2 == 0:
		_bus.clear()
	else:
		var former := _bus
		_bus = PubSubBus.new()
		former.free()


func _on_heard(expected: Array, subscription: Subscription) -> void:
	deliveries += 1
	while not expected.is_empty() and not expected[0].is_live:
		expected.pop_front()
	if expected.pop_front() != subscription:
		push_error("a delivery to a %s was doubled or out of order" % subscription.kind)
	if subscription.once:
		_end(subscription)
	if randi() % 4 == 0:
		step()
