@tool
extends HSplitContainer
## Every automaton, and the states and blackboard of the selected one.

const Table := preload("table.gd")

var automata: Table = Table.new(["Automaton", "Active state", "States"], [3, 2, 0])
var states: Table = Table.new(["Stack, top first"], [1])
var blackboard: Table = Table.new(["Blackboard", "Value"], [1, 2])


func _init() -> void:
	name = "Stacks"
	var details: HSplitContainer = HSplitContainer.new()
	details.size_flags_horizontal = SIZE_EXPAND_FILL
	blackboard.size_flags_stretch_ratio = 1.5
	details.add_child(states)
	details.add_child(blackboard)
	add_child(automata)
	add_child(details)
	automata.item_selected.connect(_show_selected)


func show_automata(described: Array, count: int) -> void:
	var rows: Array = []
	for automaton: Dictionary in described:
		var top: String = automaton.states[0] if automaton.depth > 0 else ""
		rows.append([automaton.path, top, automaton.depth, automaton])
	if count > rows.size():
		rows.append(["and %d more" % (count - rows.size()), "", ""])
	automata.show_rows(rows)
	if automata.get_selected() == null and not rows.is_empty():
		automata.get_root().get_first_child().select(0)
	_show_selected()


func _show_selected() -> void:
	var automaton: Variant = automata.get_extra()
	var state_rows: Array = []
	var entries: Array = []
	if automaton != null:
		for state: String in automaton.states:
			state_rows.append([state])
		if automaton.depth > state_rows.size():
			state_rows.append(["and %d more" % (automaton.depth - state_rows.size())])
		entries.assign(automaton.blackboard)
		if automaton.blackboard_size > entries.size():
			entries.append(["and %d more" % (automaton.blackboard_size - entries.size()), ""])
	states.show_rows(state_rows)
	blackboard.show_rows(entries)
