extends "res://tests/support/bus_case.gd"
## A case with an automaton in the tree that is ticked by hand.

const FIXTURES := "res://tests/fixtures/stack/"
const Spy := preload(FIXTURES + "spy.gd")

var pda: PushdownAutomata


func _ready():
	Spy.calls = heard
	pda = own(PushdownAutomata.new())
	pda.tick_mode = PushdownAutomata.TICK_MANUAL
	pda.process_mode = PROCESS_MODE_PAUSABLE
	add_child(pda)


## Pushes states with these tags, and forgets what that caused.
func given(tags: Array) -> Array:
	var states := tags.map(func(tag): return Spy.new(tag))
	for state in states:
		pda.push_state_to_stack(state)
	heard.clear()
	return states


func stack() -> Array:
	var tags := []
	for state in pda.state_stack:
		tags.append(state.tag)
	return tags


func note_signals():
	pda.state_pushed.connect(func(state): note("+" + state.tag))
	pda.state_popped.connect(func(state, result): note("-%s %s" % [state.tag, result]))
	pda.active_state_changed.connect(func(state): note("=" + (state.tag if state else "none")))
