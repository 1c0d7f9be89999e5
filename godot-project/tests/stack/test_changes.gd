extends "res://tests/support/stack_case.gd"


func test_push_and_pop_in_order():
	given(["a"])
	note_signals()
	var top := Spy.new(
		"b", {pushed = func(state): note([state.get_parent() == pda, state.pda == pda])}
	)
	top.state_finished.connect(func(result): note("finished %s" % result))
	pda.push_state_to_stack(top)
	expect_heard(["a deactivated", "b pushed", [true, true], "+b", "=b"])
	same([pda.get_active_state(), top.is_active_state(), stack()], [top, true, ["a", "b"]])
	top.pop_state_from_stack(7)
	expect_heard(["b popped", "finished 7", "-b 7", "a reactivated", "=a"])
	same([top.is_inside_tree(), top.is_queued_for_deletion(), pda.last_result], [false, true, 7])
	pda.pop_state_from_stack()
	pda.pop_state_from_stack()
	expect_heard(["a popped", "-a <null>", "=none"])
	check(pda.get_active_state() == null)


func test_replace_and_clear_reactivate_nothing():
	given(["a", "b"])
	note_signals()
	pda.replace_state(Spy.new("c"))
	expect_heard(["b popped", "-b <null>", "c pushed", "+c", "=c"])
	pda.clear_stack()
	expect_heard(["c popped", "-c <null>", "a popped", "-a <null>", "=none"])


func test_covered_states_end_when_they_are_on_top_again():
	var states := given(["a", "b", "c", "d"])
	states[2].finish_state("first")
	states[2].finish_state("second")
	states[1].replace_state(Spy.new("next"))
	expect_heard([])
	note_signals()
	states[3].finish_state()
	expect_heard(
		[
			"d popped",
			"-d <null>",
			"c popped",
			"-c first",
			"b popped",
			"-b <null>",
			"next pushed",
			"+next",
			"=next"
		]
	)
	states[3].finish_state()
	same(stack(), ["a", "next"])


func test_changes_from_hooks_signals_and_tree_callbacks_wait_their_turn():
	var push := func(state, tag):
		state.push_state_to_stack(Spy.new(tag))
		note("asked " + tag)
	pda.state_pushed.connect(push.bind("d"), CONNECT_ONE_SHOT)
	pda.push_state_to_stack(Spy.new("a", {ready = push.bind("b"), pushed = push.bind("c")}))
	same(heard.slice(0, 5), ["asked b", "a pushed", "asked c", "asked d", "a deactivated"])
	same(stack(), ["a", "b", "c", "d"])
	pda.get_active_state().plans.exit = push.bind("e")
	pda.pop_state_from_stack()
	same(stack(), ["a", "b", "c", "e"])


func test_clear_drops_what_is_asked_for_while_it_pops():
	var dropped := Spy.new("dropped")
	given(["a"])[0].plans.popped = func(state): state.push_state_to_stack(dropped)
	pda.clear_stack()
	same([stack(), dropped.is_queued_for_deletion()], [[], true])


func test_a_runaway_is_one_error_and_the_stack_stays_usable():
	var again := func(state): state.replace_state(Spy.new("loop"))
	pda.state_pushed.connect(again)
	pda.push_state_to_stack(Spy.new("loop"))
	expect_error(["1000", "spy.gd"])
	same(heard.count("loop pushed"), 1000)
	pda.state_pushed.disconnect(again)
	given(["after"])
	same(stack(), ["loop", "after"])


func test_bad_states_are_errors():
	var child := Spy.new()
	add_child(child)
	var pushed: Spy = given(["a"])[0]
	for state in [null, 5, Spy, own(Node.new()), freed_node(), child, pushed]:
		pda.push_state_to_stack(state)
		expect_error(["push_state_to_stack", "state"])
		pushed.replace_state(state)
		expect_error(["replace_state"])
	child.finish_state()
	expect_error(["finish_state", "push it first"])
	same([stack(), heard], [["a"], []])


func test_the_blackboard_is_shared_and_the_stack_is_a_copy():
	var state: Spy = given(["a"])[0]
	state.blackboard["one"] = 1
	same(pda.blackboard, {"one": 1})
	pda.blackboard = {"two": 2}
	state.blackboard.three = 3
	same(pda.blackboard, {"two": 2, &"three": 3})
	var copy: Array[StackableState] = pda.state_stack
	pda.clear_stack()
	check(copy.is_read_only() and copy == [state])


func test_a_state_that_awaits_ends_itself_under_a_menu():
	var move := func(state):
		await create_tween().tween_interval(0.01).finished
		state.finish_state("arrived")
	given(["base"])
	pda.push_state_to_stack(Spy.new("move", {pushed = move}))
	given(["menu"])
	await seconds(0.1)
	same(stack(), ["base", "move", "menu"])
	pda.pop_state_from_stack()
	expect_heard(["menu popped", "move popped", "base reactivated"])
	same(pda.last_result, "arrived")


func test_a_state_hears_events_while_it_is_active_and_needs_no_clean_up():
	var state: Spy = given(["a"])[0]
	bus.subscribe("k", state.set_meta.bind(true), {when = state.is_active_state})
	bus.publish("k", "active")
	given(["menu"])
	bus.publish("k", "covered")
	pda.clear_stack()
	same(state.get_meta_list(), [&"active"] as Array[StringName])
	await frames(2)
	same(count(), 0)
