@tool
extends "../support/editor_case.gd"
## A tab that is opened late still lists what a quiet game published in its first frame.


func run():
	var tab: Control = find_tabs()[0]
	await play("res://tests/fixtures/editor/quiet.tscn", "--headless")
	await until(func(): return tab._is_running, "the game connects")
	await seconds(2.0)
	await look_at_tab(tab)
	var events: Tree = tab.event_list.events
	await until(func(): return column(events) == ["heard", "unheard"], "both events are listed")
	check(column(events, 5) == ["1", "nobody"], "it tells who heard them")
	var colors := events.get_root().get_children().map(func(row): return row.get_custom_color(0))
	check(colors[0] != colors[1], "the unheard one stands out")
	await screenshot("start", tab)
