@tool
extends EditorPlugin
## The base of tests that run in the real editor. They override `run`.

const TIME_LIMIT_MSEC := 60_000


func _enter_tree():
	_start.call_deferred()


func run():
	push_error("the test has no run()")
	await get_tree().process_frame


func check(condition: Variant, claim: String):
	if not condition:
		push_error("not so: " + claim)


func until(condition: Callable, claim: String):
	var end := Time.get_ticks_msec() + TIME_LIMIT_MSEC
	while not condition.call() and Time.get_ticks_msec() < end:
		await get_tree().process_frame
	check(condition.call(), claim)


func seconds(length: float):
	await get_tree().create_timer(length).timeout


func play(scene: String, arguments: String):
	ProjectSettings.set_setting("editor/run/main_run_args", arguments)
	# The editor reads the setting when it is told of the change.
	ProjectSettings.settings_changed.emit()
	await seconds(0.2)
	EditorInterface.play_custom_scene(scene)


## The editor's first node of this class.
func find_part(type: String, within: Node = get_tree().root) -> Node:
	return within.find_children("*", type, true, false)[0]


func find_tabs() -> Array:
	var boxes := EditorInterface.get_base_control().find_children(
		"PubSub*", "VBoxContainer", true, false
	)
	return boxes.filter(func(box): return box.has_method("show_batch"))


## Opens the debugger on this tab, as tall as a person would drag it.
func look_at_tab(tab: Control):
	var child: Node = tab
	while child.get_parent() is Control:
		var parent := child.get_parent()
		if parent is TabContainer:
			parent.current_tab = parent.get_tab_idx_from_control(child)
		child = parent
	tab.custom_minimum_size.y = 380
	await until(tab.is_visible_in_tree, "the tab is visible")


## The texts of one column, from all rows at any depth.
func column(tree: Tree, number := 0) -> Array:
	var texts := []
	var item := tree.get_root().get_next_in_tree()
	while item != null:
		texts.append(item.get_text(number))
		item = item.get_next_in_tree()
	return texts


## Saves a picture if PUBSUB_SCREENSHOTS names a folder.
func screenshot(title: String, control: Control):
	if OS.has_environment("PUBSUB_SCREENSHOTS"):
		await seconds(0.4)
		RenderingServer.force_draw()
		var picture := control.get_viewport().get_texture().get_image()
		var path := OS.get_environment("PUBSUB_SCREENSHOTS").path_join(title + ".png")
		picture.get_region(control.get_global_rect()).save_png(path)


func _start():
	# That comes after the first scan.
	await until(EditorInterface.get_edited_scene_root, "the editor opens the main scene")
	await seconds(1.0)
	await run()
	EditorInterface.stop_playing_scene()
	await seconds(0.5)
	print("ok")
	get_tree().quit()
