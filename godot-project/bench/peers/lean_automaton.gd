extends Node
## A state stack in GDScript, with the same hooks and signals.

signal state_pushed(state: State)
signal state_popped(state: State, result: Variant)
signal active_state_changed(state: State)

var blackboard := {}
var states: Array[State] = []
var state_stack: Array[State]:
	get:
		return states.duplicate()
var last_result: Variant
var initial_state: Resource
var tick_mode := 0


class State:
	extends Node
	signal state_finished(result: Variant)
	var pda: Node
	var blackboard: Dictionary

	func on_state_pushed() -> void:
		pass

	func on_state_popped() -> void:
		pass

	func on_state_deactivated() -> void:
		pass

	func on_state_reactivated() -> void:
		pass

	func tick_state(_delta: float) -> void:
		pass

	func physics_process(_delta: float) -> void:
		pass

	func on_state_saved() -> Dictionary:
		return {}

	func on_state_restored(_data: Dictionary) -> void:
		pass

	func finish_state(result: Variant = null) -> void:
		if is_active_state():
			pda.pop_state_from_stack(result)

	func is_active_state() -> bool:
		return pda.states[-1] == self


func _physics_process(delta: float) -> void:
	for state in states:
		state.physics_process(delta)
	if not states.is_empty():
		states[-1].tick_state(delta)


func get_active_state() -> State:
	return null if states.is_empty() else states[-1]


func push_state_to_stack(state: State) -> void:
	if not states.is_empty():
		states[-1].on_state_deactivated()
	states.append(state)
	state.pda = self
	state.blackboard = blackboard
	add_child(state)
	state.on_state_pushed()
	state_pushed.emit(state)
	active_state_changed.emit(state)


func pop_state_from_stack(result: Variant = null) -> void:
	var state: State = states.pop_back()
	last_result = result
	state.on_state_popped()
	remove_child(state)
	state.queue_free()
	state.state_finished.emit(result)
	state_popped.emit(state, result)
	if not states.is_empty():
		states[-1].on_state_reactivated()
	active_state_changed.emit(get_active_state())


func replace_state(state: State) -> void:
	if not states.is_empty():
		pop_state_from_stack()
	push_state_to_stack(state)


func clear_stack() -> void:
	while not states.is_empty():
		pop_state_from_stack()


func save_stack() -> Dictionary:
	var saved := []
	for state in states:
		saved.append({path = state.get_script().resource_path, data = state.on_state_saved()})
	return {version = 1, states = saved, blackboard = blackboard.duplicate(true)}


func restore_stack(save: Dictionary) -> void:
	clear_stack()
	blackboard = save.blackboard.duplicate(true)
	for saved: Dictionary in save.states:
		push_state_to_stack(load(saved.path).new())
		states[-1].on_state_restored(saved.data)
