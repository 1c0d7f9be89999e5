extends "res://tests/support/stack_case.gd"


func test_the_initial_state_waits_for_the_owner_and_finds_unique_names():
	var level: Node = on_worker(load(FIXTURES + "level.tscn").instantiate)
	var automaton: PushdownAutomata = level.get_node("Automaton")
	same(automaton.state_stack.size(), 0)
	add_child(level)
	check(automaton.get_active_state().found_ready)
	same(automaton.get_active_state().owner, level)


func test_the_initial_state_may_be_a_scene_and_yields_to_an_earlier_push():
	for is_pushed_early in [false, true]:
		pda = own(PushdownAutomata.new())
		pda.initial_state = load(FIXTURES + "spy_scene.tscn")
		if is_pushed_early:
			on_worker(given.bind(["early"]))
		add_child(pda)
		same(stack(), ["early" if is_pushed_early else "made"])


func test_an_initial_state_that_is_none_is_an_error():
	for path in [FIXTURES + "level.tscn", FIXTURES + "needy.gd", "res://tests/support/ear.gd"]:
		pda = own(PushdownAutomata.new())
		pda.initial_state = load(path)
		add_child(pda)
		expect_error(["initial_state", path.get_file()])


func test_a_state_pushed_outside_the_tree_may_change_the_stack_from_its_ready():
	remove_child(pda)
	given(["a"])[0].plans.ready = func(state): state.replace_state(Spy.new("b"))
	add_child(pda)
	same([stack(), pda.get_child_count()], [["b"], 1])


func test_leaving_the_tree_keeps_the_stack():
	given(["a", "b"])
	remove_child(pda)
	add_child(pda)
	same([stack(), heard], [["a", "b"], []])


func test_a_change_that_godot_refuses_as_the_scene_leaves_the_tree_is_made_up_for():
	given(["a", "b"])[1].plans.exit = func(state): state.replace_state(Spy.new("c"))
	remove_child(pda)
	check(take_errors().all(func(error): return "busy" in error))
	await frames(2)
	same([stack(), pda.get_child_count()], [["a", "c"], 2])


func test_a_state_may_push_a_menu_when_the_window_loses_focus():
	given(["game"])[0].plans.unfocused = func(state): state.push_state_to_stack(Spy.new("menu"))
	propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	await frames(2)
	same([stack(), pda.get_child_count()], [["game", "menu"], 2])


func test_a_state_freed_from_outside_leaves():
	var states := given(["a", "b", "c", "d"])
	note_signals()
	states[1].free()
	expect_heard([])
	states[3].free()
	expect_heard(["c reactivated", "=c"])
	states[2].queue_free()
	await frames(2)
	expect_heard(["a reactivated", "=a"])


func test_freeing_the_automaton_frees_every_state_and_runs_nothing():
	var states := given(["a", "b"])
	states.append(Spy.new("successor"))
	states[0].replace_state(states[2])
	note_signals()
	pda.free()
	await frames(2)
	same([heard, states.map(is_instance_valid)], [[], [false, false, false]])


func test_a_copy_of_a_running_scene_has_no_stray_states():
	var level: Node = own(load(FIXTURES + "level.tscn").instantiate())
	add_child(level)
	var packed := PackedScene.new()
	packed.pack(level)
	var copy: Node = own(packed.instantiate())
	add_child(copy)
	same(copy.get_node("Automaton").get_child_count(), 1, "only the new initial state")
	given(["a"])
	pda.add_child(StackableState.new())
	copy = own(pda.duplicate())
	add_child(copy)
	same([copy.get_child_count(), copy.state_stack.size()], [1, 0], "only the unpushed child")
	await frames()


func test_an_automaton_that_is_a_scenes_root_shares_its_own_unique_names():
	var root: PushdownAutomata = own(load(FIXTURES + "root.tscn").instantiate())
	add_child(root)
	same(root.get_active_state().later, root.get_node("Later"))


func test_a_node_that_is_ready_before_the_automaton_changes_the_stack_at_once():
	var level: Node = own(Node.new())
	level.add_child(Node.new())
	pda.reparent(level)
	var replace := func(state): state.replace_state(Spy.new("c"))
	var push_two := func():
		given(["a", "b"])[1].plans.ready = replace
		note(stack())
	level.get_child(0).ready.connect(push_two)
	add_child(level)
	same([heard[0], stack(), pda.get_child_count()], [["a", "b"], ["a", "c"], 2])


func test_a_lost_focus_holds_back_neither_ticks_nor_states_that_ignore_it():
	pda.push_state_to_stack(StackableState.new())
	propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	given(["a"])
	same(pda.state_stack.size(), 2)
	propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	given(["b"])
	pda.tick(0.1)
	expect_heard(["a physics", "a tick"])
	await frames()
	same(pda.state_stack.size(), 3)


func test_a_node_under_a_state_may_push_a_menu_when_the_window_loses_focus():
	pda.push_state_to_stack(StackableState.new())
	var push := func(_node): pda.push_state_to_stack(Spy.new("menu"))
	pda.get_active_state().add_child(Spy.new("child", {unfocused = push}))
	propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	await frames(2)
	same([pda.get_active_state().tag, pda.get_child_count()], ["menu", 2])


func test_the_owner_may_set_the_initial_state_in_its_ready():
	var level: Node = own(Node.new())
	pda = PushdownAutomata.new()
	level.add_child(pda)
	pda.owner = level
	level.ready.connect(pda.set.bind("initial_state", Spy))
	add_child(level)
	same(stack(), ["made"])
