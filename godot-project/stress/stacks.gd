extends Node
## Random work on an automaton. Each state checks that its hooks come in a possible order.

const TALLEST := 12
const Actor := preload("actor.gd")

var operations := 0

var _automaton: PushdownAutomata
var _depth := 0
## Bounds the changes that one step sets off, far below the automaton's own limit.
var _budget := 0


func _ready() -> void:
	Actor.director = self
	_start_over()


func _exit_tree() -> void:
	Actor.director = null


func step() -> void:
	_budget = 20
	act()
	var states := _automaton.state_stack
	for level in states.size():
		var state: Actor = states[level]
		if state.is_covered != (level < states.size() - 1) or state.get_parent() != _automaton:
			push_error("state %d of %d is in the wrong condition" % [level, states.size()])
	if states.size() != _automaton.get_child_count():
		push_error("a state was left behind")


func act() -> void:
	if _budget == 0:
		return
	_budget -= 1
	operations += 1
	_depth += 1
	var states := _automaton.state_stack
	var some: Actor = null if states.is_empty() else states.pick_random()
	var roll := randi() % 100
	if some == null or (roll < 40 and states.size() < TALLEST):
		_automaton.push_state_to_stack(Actor.new())
	elif roll < 52:
		_automaton.pop_state_from_stack(roll)
	elif roll < 60:
		_automaton.replace_state(Actor.new())
	elif roll < 68:
		some.finish_state(roll)
	elif roll < 76:
		some.replace_state(Actor.new())
	elif roll < 78:
		_automaton.clear_stack()
	elif roll < 80:
		_automaton.restore_stack(_automaton.save_stack())
	elif roll < 86 and not some.is_running:
		some.free()
	elif roll < 99 and _depth == 1:
		_automaton.tick(0.1)
	elif roll == 99 and not states.any(func(state: Actor) -> bool: return state.is_running):
		_start_over()
	_depth -= 1


func _start_over() -> void:
	var former := _automaton
	_automaton = PushdownAutomata.new()
	_automaton.tick_mode = PushdownAutomata.TICK_MANUAL
	add_child(_automaton)
	if former != null:
		former.free()
