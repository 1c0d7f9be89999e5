@tool
extends "../support/editor_case.gd"
## The classes in the editor: icons, help, warnings, tool scripts, and no game logic.

var _heard := []


func run():
	EditorInterface.open_scene_from_path("res://tests/fixtures/stack/level.tscn")
	await until(func(): return EditorInterface.get_edited_scene_root().name == "Level", "it opens")
	await seconds(1.0)
	var automaton: PushdownAutomata = EditorInterface.get_edited_scene_root().get_node("Automaton")
	check(automaton.state_stack.is_empty(), "the initial state is not pushed in the editor")
	var dock := find_part("SceneTreeDock")
	check(_find_warning(dock).is_empty(), "a state gives no warning")
	automaton.initial_state = load("res://tests/support/ear.gd")
	await until(
		func(): return "not a state" in _find_warning(dock), "another script gives a warning"
	)
	check("automata.svg" in _find_row(dock).get_icon(0).resource_path, "the automaton has its icon")
	await screenshot("scene_dock", dock)
	automaton.initial_state = null
	PubSub.subscribe("k", _heard.append)
	PubSub.publish_deferred("k", 1)
	await until(func(): return _heard == [1], "the autoload works in a tool script")
	EditorInterface.get_script_editor().goto_help("class_name:PubSubBus")
	var page := find_part("RichTextLabel", find_part("EditorHelp"))
	await until(func(): return "later subscriber" in page.get_parsed_text(), "F1 shows the help")
	await screenshot("help", EditorInterface.get_base_control())


func _find_row(dock: Node) -> TreeItem:
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		if tree.is_visible_in_tree() and tree.get_root() != null:
			return tree.get_root().get_first_child()
	return null


func _find_warning(dock: Node) -> String:
	var row := _find_row(dock)
	var tips := range(row.get_button_count(0)).map(
		func(at): return row.get_button_tooltip_text(0, at)
	)
	return "".join(tips.filter(func(tip): return "warning" in tip))
