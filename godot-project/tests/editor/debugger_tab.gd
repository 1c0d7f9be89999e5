@tool
extends "../support/editor_case.gd"
## Plays the sample from the editor, and reads the PubSub tab.


func run():
	var tab: Control = find_tabs()[0]
	await play("res://game/main.tscn", "-- --bot")
	await until(func(): return tab._is_running, "the game connects")
	await seconds(2.0)
	check(column(tab.subscriptions).is_empty(), "nothing is sent before the tab is looked at")
	await look_at_tab(tab)
	var events: Tree = tab.event_list.events
	var is_listed := func(): return "wounded" in column(events) and "wounded" in column(tab.keys)
	await until(is_listed, "the game's events are listed and counted")
	tab.pause_button.button_pressed = true
	var listed := column(events)
	await seconds(0.5)
	check(column(events) == listed, "a pause holds the list")
	check("turn_changed" in column(tab.sticky), "sticky values are listed")
	check("*_died" in column(tab.subscriptions), "receivers are listed")
	check(not column(tab.services).is_empty(), "services are listed")
	check("BattleState" in str(column(tab.stack_list.states)), "the stack is listed")
	check(not column(tab.stack_list.blackboard).is_empty(), "the blackboard is listed")
	check(events.get_root().get_child_count() < listed.size(), "nested events are indented")
	tab.keys.column_title_clicked.emit(0, MOUSE_BUTTON_LEFT)
	var keys := column(tab.keys)
	check(range(1, keys.size()).all(func(at): return keys[at - 1] < keys[at]), "keys sort")
	tab.keys.sort_by(1, true)
	_select(events, "wounded")
	await _take_screenshots(tab)
	await _open_a_listener(tab)
	tab.filter.text = "turn_*|wounded"
	tab.filter.text_changed.emit(tab.filter.text)
	check(
		column(events).all(func(key): return key == "wounded" or key.begins_with("turn_")),
		"it filters"
	)
	tab.clear_button.pressed.emit()
	check(column(events).is_empty(), "it clears")


func _select(events: Tree, key: String):
	var item := events.get_root().get_next_in_tree()
	while item.get_text(0) != key:
		item = item.get_next_in_tree()
	item.select(0)
	events.scroll_to_item(item, true)


func _open_a_listener(tab: Control):
	var listeners: Tree = tab.event_list.listeners
	listeners.get_root().get_first_child().select(0)
	listeners.item_activated.emit()
	await seconds(0.5)
	var code: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	var method := column(listeners)[0].get_extension() as String
	check(
		"func %s(" % method in code.get_line(code.get_caret_line()),
		"the listener's method is shown"
	)


func _take_screenshots(tab: Control):
	if not OS.has_environment("PUBSUB_SCREENSHOTS"):
		return
	for theme in ["Light", "Default"]:
		EditorInterface.get_editor_settings().set_setting("interface/theme/color_preset", theme)
		await seconds(4.0)
		_select(tab.event_list.events, "wounded")
		for view in tab.views.get_tab_count():
			tab.views.current_tab = view
			await screenshot("%s_%d" % [theme, view], tab)
	tab.views.current_tab = 0
