extends "res://tests/support/stack_case.gd"


class Inner:
	extends StackableState


func version_1() -> Dictionary:
	return str_to_var(FileAccess.get_file_as_string(FIXTURES + "version_1.txt"))


func test_a_version_1_save_restores_whole():
	given(["old"])
	note_signals()
	same(pda.restore_stack(version_1()), OK)
	same(
		heard.slice(0, 6),
		[
			"old popped",
			"-old <null>",
			"bottom restored",
			"+bottom",
			"bottom deactivated",
			"replaced restored"
		]
	)
	same(heard.filter(func(line): return line.begins_with("=")), ["=top"])
	same(pda.blackboard, {"selected": ^"Units/Archer", "turn": 3})
	same(pda.save_stack(), version_1())
	check(pda.get_active_state().has_node("Part"))
	pda.pop_state_from_stack()
	check('-finished [1, "two"]' in heard)
	same(stack(), ["bottom", "made"])


func test_a_save_survives_bytes_and_text_and_shares_nothing():
	given(["a"])[0].saved = {list = [1.5, {deep = PackedInt32Array([1])}]}
	pda.blackboard.items = ["sword"]
	var save := pda.save_stack()
	pda.blackboard.items.append("shield")
	for copy in [bytes_to_var(var_to_bytes(save)), str_to_var(var_to_str(save)), save, save]:
		same(pda.restore_stack(copy), OK)
		same(pda.save_stack(), save)
		same(pda.blackboard.items, ["sword"])
		pda.blackboard.items.clear()


func test_a_turn_with_a_paused_menu_that_saves_and_loads():
	given(["default"])[0].blackboard.unit = "archer"
	var move: Spy = given(["unit_selected", "move"])[1]
	move.finish_state()
	var menu: Spy = given(["menu"])[0]
	menu.process_mode = PROCESS_MODE_ALWAYS
	get_tree().paused = true
	pda.tick_mode = PushdownAutomata.TICK_IDLE
	menu.plans.tick = func(_state):
		var save := pda.save_stack()
		pda.blackboard.unit = "knight"
		same(pda.restore_stack(save), OK)
	await frames(2)
	check("unit_selected restored" in heard and not "default physics" in heard)
	same([stack(), pda.blackboard.unit], [["default", "unit_selected", "menu"], "archer"])
	get_tree().paused = false
	pda.pop_state_from_stack()
	heard.clear()
	await frames(2)
	check("default physics" in heard and "unit_selected tick" in heard)


func test_what_cannot_be_saved_is_an_error_that_shows_where():
	var state: Spy = given(["a"])[0]
	var cycle := []
	cycle.append(cycle)
	var no_nodes: Array[Node] = []
	var by_node: Dictionary[Node, int] = {Node.new(): 1}
	by_node.keys()[0].free()
	for value in [self, note, ready, RID(), cycle, {self: 1}, no_nodes, by_node]:
		pda.blackboard = {units = [0, value]}
		same(pda.save_stack(), {})
		expect_error(["save_stack", 'blackboard["units"][1]'])
	cycle.clear()
	var wide := [0]
	for level in 40:
		wide = [wide, wide]
	pda.blackboard = {wide = wide}
	same(pda.save_stack(), {})
	expect_error(["save_stack", "4000000 values"])
	pda.blackboard = {}
	state.saved = {target = self}
	same(pda.save_stack(), {})
	expect_error(["spy.gd", '["target"]', "NodePath"])
	for row in [
		[Inner.new(), "res://"],
		[StackableState.new(), "res://"],
		[load(FIXTURES + "needy.gd").new(1), "_init"]
	]:
		pda.replace_state(row[0])
		same(pda.save_stack(), {})
		expect_error(["save_stack", row[1]])


func test_changes_asked_for_while_saving_come_after():
	given(["a", "b"])[0].plans.saved = func(_state): pda.pop_state_from_stack()
	same(pda.save_stack().states.size(), 2)
	same(stack(), ["a"])


func test_a_bad_save_names_the_cause_and_changes_nothing():
	given(["running"])
	var saves := [
		[null, "truncated"], [{}, "version"], [version_1().merged({"version": 2}, true), "update"]
	]
	saves.append([{version = 1, states = []}, "blackboard"])
	for row in [
		["path", "user://evil.gd", "res://"],
		["path", "res://../spy.gd", "res://"],
		["path", "res://gone.gd", "gone.gd"],
		["path", FIXTURES + "level.tscn", "not a state"],
		["path", FIXTURES + "needy.gd", "_init"],
		["path", FIXTURES + "version_1.txt", "no script"],
		["data", 5, "data"],
		["data", {a = self}, "NodePath"],
		["extra", 1, "extra"],
	]:
		var save := version_1()
		save.states[3][row[0]] = row[1]
		saves.append([save, row[2]])
	for row in saves:
		same(pda.restore_stack(row[0]), ERR_INVALID_DATA)
		expect_error(["restore_stack", row[1]])
	same([stack(), heard, pda.blackboard], [["running"], [], {}])


func test_mutated_saves_restore_whole_or_give_one_error():
	seed(3)
	var junk := [null, 1, 2.5, "", "res://", [], {}, [[]], [{}], self, FIXTURES + "spy.gd"]
	for repeat in 500:
		var save := version_1()
		var place: Dictionary = ([save] + save.states).pick_random()
		var field: String = (place.keys() + ["result", "successor"]).pick_random()
		place[field] = junk.pick_random()
		if randi() % 4 == 0:
			place.erase(field)
		var before := pda.state_stack
		if pda.restore_stack(save) == OK:
			same(take_errors(), [])
		else:
			expect_error(["restore_stack"])
			same(pda.state_stack, before)


func test_a_finish_that_waits_for_its_hook_is_saved():
	var finish_and_save := func(state):
		state.finish_state(7)
		note(pda.save_stack().states[0].get("result"))
	given(["a"])[0].plans.tick = finish_and_save
	pda.tick(0.1)
	check(7 in heard)
