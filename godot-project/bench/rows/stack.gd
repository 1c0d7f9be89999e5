extends "../rows.gd"
## The state stack, beside one in GDScript.

const Lean := preload("../peers/lean_automaton.gd")
const PEER := "lean automaton"
const CODE := {
	"get_active_state": "it.get_active_state()",
	"state_stack": "it.state_stack",
	"last_result, blackboard": "it.last_result; it.blackboard",
	"tick_mode, initial_state": "it.tick_mode; it.initial_state",
	"state.is_active_state": "it.is_active_state()",
	"state.blackboard, pda": "it.blackboard; it.pda",
}
const PUSH := "it.push_state_to_stack(it.get_meta(&'type').new()); "
const CHANGES := {
	"push, finish_state": PUSH + "it.get_active_state().finish_state()",
	"push twice, clear_stack": PUSH + PUSH + "it.clear_stack()",
	"replace_state": "it.replace_state(it.get_meta(&'type').new())",
	"save_stack, one state": "it.save_stack()",
	"save_stack, restore_stack": "it.restore_stack(it.save_stack())",
}

var ours: PushdownAutomata
var theirs: Lean


class Top:
	extends StackableState
	var counter: Listener

	func tick_state(_delta: float) -> void:
		counter.calls += 1


class Both:
	extends Top

	func physics_process(_delta: float) -> void:
		counter.calls += 1


class LeanTop:
	extends Lean.State
	var counter: Listener

	func tick_state(_delta: float) -> void:
		counter.calls += 1


class LeanBoth:
	extends LeanTop

	func physics_process(_delta: float) -> void:
		counter.calls += 1


## Notes the time before and after the nodes between two of these have had their physics frame.
class Stopwatch:
	extends Node
	var usec := 0

	func _physics_process(_delta: float) -> void:
		usec = Time.get_ticks_usec()


func run() -> void:
	var tick := func(count: int) -> void:
		for index in count:
			ours.tick(0.01)
	var lean_tick := func(count: int) -> void:
		for index in count:
			theirs._physics_process(0.01)
	_build(Top, LeanTop)
	await compare("tick, 4 states with tick_state", PEER, 2.0, tick, lean_tick)
	_build(Both, LeanBoth)
	await compare("tick, 4 states with both hooks", PEER, 1.2, tick, lean_tick)
	var work := "push and pop, making the state"
	await compare(
		work, PEER, 0.8, _push_and_pop.bind(ours, Top), _push_and_pop.bind(theirs, LeanTop)
	)
	for each: String in CODE:
		var sides := [ours, theirs].map(
			func(it): return it.get_active_state() if "state." in each else it
		)
		await compare_code(each, PEER, 1.0, CODE[each], sides[0], sides[1])
	await _changes()
	if wants("a physics frame of 5000 automata"):
		var times := [await _frame(PushdownAutomata, Top), await _frame(Lean, LeanTop)]
		report("a physics frame of 5000 automata", PEER, 1.2, times[0], times[1], "µs")


func _fill(automaton: Node, type: Script, size: int) -> Node:
	for level in size:
		var state: Node = type.new()
		state.counter = listeners[0]
		automaton.push_state_to_stack(state)
	return automaton


func _build(type: Script, lean_type: Script) -> void:
	reset(1)
	ours = _fill(PushdownAutomata.new(), type, 4)
	theirs = _fill(Lean.new(), lean_type, 4)
	add_child(ours)
	add_child(theirs)
	ours.tick_mode = PushdownAutomata.TICK_MANUAL
	theirs.set_physics_process(false)


func _push_and_pop(count: int, automaton: Variant, type: Script) -> int:
	var start := Time.get_ticks_usec()
	for index in count:
		automaton.push_state_to_stack(type.new())
		automaton.pop_state_from_stack()
	var usec := Time.get_ticks_usec() - start
	await get_tree().process_frame
	return usec


## Each of these makes states, which costs more for a native class.
func _changes() -> void:
	ours.clear_stack()
	theirs.clear_stack()
	ours.set_meta(&"type", preload("../peers/native_state.gd"))
	theirs.set_meta(&"type", preload("../peers/lean_state.gd"))
	for change: String in CHANGES:
		await compare_code(change, PEER, 0.0, CHANGES[change], ours, theirs)
		await get_tree().process_frame


func _frame(automaton_type: Variant, type: Script) -> float:
	reset(1)
	var watches := [Stopwatch.new(), Stopwatch.new()]
	add_child(watches[0])
	for number in 5000:
		add_child(_fill(automaton_type.new(), type, 2))
	add_child(watches[1])
	await get_tree().physics_frame
	var times := []
	listeners[0].calls = 0
	for frame in 61:
		await get_tree().physics_frame
		times.append(watches[1].usec - watches[0].usec)
	if listeners[0].calls != 61 * 5000:
		push_error("%d ticks in 61 frames" % listeners[0].calls)
	return median(times)
