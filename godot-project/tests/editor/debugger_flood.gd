@tool
extends "../support/editor_case.gd"
## Two instances of a game that floods its bus: each gets a tab, and prints still arrive.


func run():
	var dialog := find_part("RunInstancesDialog")
	find_part("SpinBox", dialog).value = 2
	for box: CheckBox in dialog.find_children("*", "CheckBox", true, false):
		if box.text == "Enable Multiple Instances":
			box.button_pressed = true
	await play("res://tests/fixtures/editor/flood.tscn", "--headless")
	await until(func(): return find_tabs().size() == 2, "each instance gets a tab")
	var tab: Control = find_tabs()[1]
	await look_at_tab(tab)
	var events: Tree = tab.event_list.events
	await until(func(): return tab.status.text.to_int() > 300_000, "it says how many were left out")
	check(column(events).size() <= 1000, "the list is bounded")
	check(column(find_tabs()[0].keys).is_empty(), "the other instance sends nothing")
	await screenshot("flood", tab)
	_check_prints()
	tab.filter.text = "rare"
	tab.filter.text_changed.emit("rare")
	await until(
		func(): return "[b]rare[/b]" in column(events), "a filter finds rare events, as text"
	)
	tab.bus_picker.item_selected.emit(1)
	await until(
		func(): return "on_the_other_bus" in column(tab.sticky), "another bus can be chosen"
	)


func _check_prints():
	var text: String = find_part("RichTextLabel", find_part("EditorLog")).get_parsed_text()
	var numbers := Array(text.split("\n")).filter(func(line): return line.begins_with("line "))
	check(numbers.size() > 50, "the games' prints arrive")
	var unique := {}
	for line: String in numbers:
		unique[line.to_int()] = true
	check(unique.size() == unique.keys().max() - unique.keys().min() + 1, "no print is missing")
