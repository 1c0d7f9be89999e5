extends "res://tests/support/stack_case.gd"


class Busy:
	extends PushdownAutomata

	func _ready():
		set_physics_process(false)

	func _physics_process(_delta):
		pass


class Clock:
	extends StackableState
	var ticks := []

	func tick_state(delta: float) -> void:
		ticks.append([Engine.is_in_physics_frame(), delta])


class Misdeclared:
	extends StackableState

	func tick_state(_delta: float, _extra := 0) -> void:
		pda.tick(1)


func physics_frames(frame_count: int):
	for frame in frame_count:
		await get_tree().physics_frame
	await frames()


func test_a_tick_goes_from_the_bottom_up_and_then_to_the_top():
	given(["a", "b"])
	pda.tick(0.5)
	expect_heard(["a physics", "b physics", "b tick"])


func test_a_tick_follows_changes_made_during_it():
	var states := given(["a", "b", "c"])
	states[0].plans.physics = func(_state): pda.replace_state(Spy.new("d"))
	pda.tick(1)
	expect_heard(["a physics", "c popped", "d pushed", "b physics", "d tick"])


func test_each_mode_ticks_in_its_own_frames_whatever_the_script_overrides():
	pda = own(Busy.new())
	add_child(pda)
	var clock := Clock.new()
	check(not pda.is_physics_processing_internal())
	pda.push_state_to_stack(clock)
	await physics_frames(2)
	same(clock.ticks[-1], [true, get_physics_process_delta_time()])
	pda.tick_mode = PushdownAutomata.TICK_IDLE
	clock.ticks.clear()
	await physics_frames(2)
	check(clock.ticks.size() > 0 and clock.ticks.all(func(tick): return not tick[0]))
	pda.tick_mode = PushdownAutomata.TICK_MANUAL
	clock.ticks.clear()
	await physics_frames(2)
	same(clock.ticks, [])
	pda.tick_mode = PushdownAutomata.TICK_PHYSICS
	pda.clear_stack()
	check(not pda.is_physics_processing_internal() and not pda.is_processing_internal())


func test_a_menu_ticks_once_per_frame_through_a_pause():
	pda.tick_mode = PushdownAutomata.TICK_IDLE
	var menu: Spy = given(["game", "menu"])[1]
	menu.process_mode = PROCESS_MODE_ALWAYS
	get_tree().paused = true
	await frames()
	heard.clear()
	await frames(2)
	expect_heard(["menu physics", "menu tick", "menu physics", "menu tick"])
	menu.plans.tick = func(_state): get_tree().paused = false
	await frames(3)
	same([heard.count("menu tick"), heard.count("game physics")], [2, 1])


func test_bad_ticks_are_errors():
	pda.tick("fast")
	expect_error(["tick", "delta"])
	pda.set("tick_mode", 3)
	expect_error(["tick_mode", "TICK_MANUAL"])
	pda.push_state_to_stack(Misdeclared.new())
	pda.tick(1)
	expect_error(["tick", "inside"])
