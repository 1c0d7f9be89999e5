extends "res://tests/support/bus_case.gd"
## Every method and setter of every class, with every type of value in each position.


class Stray:
	extends StackableState


func values() -> Array:
	var cycle := {}
	var all := [
		freed_node(), self, RefCounted.new(), note, ready, -1, 1 << 62, NAN, INF, "*", cycle
	]
	for type in TYPE_MAX:
		all.append(type_convert(null, type))
	return all


func plausible(parameter: String) -> Variant:
	var by_name := {
		listener = func(): pass,
		callback = func(): pass,
		action = func(): pass,
		options = {},
		owner = self,
		from = self,
		source = renamed,
		type = "Node",
		timeout = 0,
		usec = 1,
		delta = 1,
		capacity = 1,
		rule_id = 1,
	}
	return by_name.get(parameter, "k")


func test_no_call_crashes_or_gives_more_than_one_error():
	var pda: PushdownAutomata = own(PushdownAutomata.new())
	var broker: PubSubBroker = own(PubSubBus.new()).create_broker()
	bus.add_receiver(self, "", "*", note, {once = true}).send(self, "k")
	var call_count := 0
	for target in [bus, broker, heard[0], pda, Stray]:
		var type: String = "StackableState" if target is Script else target.get_class()
		for method in ClassDB.class_get_method_list(type, true):
			if method.flags & METHOD_FLAG_VIRTUAL:
				continue
			for position in method.args.size():
				for value in values():
					var args: Array = method.args.map(func(each): return plausible(each.name))
					args[position] = value
					if target is Script:
						pda.replace_state(Stray.new())
					(pda.get_active_state() if target is Script else target).callv(
						method.name, args
					)
					var errors := take_errors()
					check(
						errors.size() <= 1 and not "panic" in str(errors),
						"%s: %s" % [method.name, errors]
					)
					_error_log.take_warnings()
					bus.clear()
					call_count += 1
	check(call_count > 3000)
