@tool
extends VBoxContainer
## The PubSub tab of one running game. The game sends only while this is visible and not paused.

signal message_sent(message: String, data: Array)

const Table := preload("table.gd")
const EventList := preload("event_list.gd")
const StackList := preload("stack_list.gd")
const ListenerLink := preload("listener_link.gd")

var bus_picker: OptionButton = OptionButton.new()
var filter: LineEdit = LineEdit.new()
var pause_button: Button = Button.new()
var clear_button: Button = Button.new()
var status: Label = Label.new()
var views: TabContainer = TabContainer.new()
var event_list: EventList = EventList.new()
var keys: Table = Table.new(["Key", "Count", "Listeners", "Total µs"], [1, 0, 0, 0])
var subscriptions: Table = Table.new(
	["Key or pattern", "Kind", "Listener", "From", "Priority"], [2, 0, 3, 2, 0]
)
var services: Table = Table.new(["Id", "Service"], [1, 2])
var sticky: Table = Table.new(["Key", "Value"], [1, 2])
var stack_list: StackList = StackList.new()

var _is_running: bool = false
var _bus_id: int = 0
var _buses: Array = []
var _left_out: int = 0


func _init() -> void:
	name = "PubSub"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(_make_toolbar())
	add_child(views)
	views.size_flags_vertical = SIZE_EXPAND_FILL
	views.theme_type_variation = &"TabContainerInner"
	views.add_child(event_list)
	var tables: Dictionary[String, Table] = {
		"Keys": keys, "Subscriptions": subscriptions, "Services": services, "Sticky": sticky
	}
	for title: String in tables:
		tables[title].name = title
		tables[title].make_sortable(1 if title == "Keys" else 0, title == "Keys")
		views.add_child(tables[title])
	views.add_child(stack_list)
	subscriptions.item_activated.connect(
		func() -> void: ListenerLink.open(subscriptions.get_extra())
	)
	visibility_changed.connect(update_watch)
	_show_status()


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		filter.right_icon = get_theme_icon(&"Search", &"EditorIcons")
		pause_button.icon = get_theme_icon(&"Pause", &"EditorIcons")
		clear_button.icon = get_theme_icon(&"Clear", &"EditorIcons")


func start_session() -> void:
	_is_running = true
	_bus_id = 0
	_forget_events()
	update_watch()


func stop_session() -> void:
	_is_running = false
	_show_status()


func update_watch() -> void:
	if is_visible_in_tree() and not pause_button.button_pressed:
		message_sent.emit("watch", [_bus_id, _get_pattern()])
	else:
		message_sent.emit("unwatch", [])
	_show_status()


func show_batch(batch: Dictionary) -> void:
	if pause_button.button_pressed:
		return
	var events: Array = batch.events
	event_list.add_events(events)
	_left_out += batch.left_out
	if batch.has("snapshot"):
		var snapshot: Dictionary = batch.snapshot
		_show_snapshot(snapshot)
	_show_status()


func _make_toolbar() -> Control:
	bus_picker.tooltip_text = "The bus to look at."
	bus_picker.fit_to_longest_item = false
	bus_picker.custom_minimum_size.x = 180 * EditorInterface.get_editor_scale()
	bus_picker.item_selected.connect(_on_bus_picked)
	filter.placeholder_text = "Filter events, such as *_died|player_*"
	filter.clear_button_enabled = true
	filter.size_flags_horizontal = SIZE_EXPAND_FILL
	filter.text_changed.connect(_on_filter_changed)
	pause_button.text = "Pause"
	pause_button.toggle_mode = true
	pause_button.toggled.connect(update_watch.unbind(1))
	clear_button.text = "Clear"
	clear_button.pressed.connect(_on_clear_pressed)
	status.size_flags_horizontal = SIZE_EXPAND_FILL
	status.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var toolbar: HBoxContainer = HBoxContainer.new()
	for control: Control in [bus_picker, filter, pause_button, clear_button, status]:
		toolbar.add_child(control)
	return toolbar


func _show_snapshot(snapshot: Dictionary) -> void:
	_bus_id = snapshot.get("bus", 0)
	if snapshot.buses != _buses:
		_buses = snapshot.buses
		bus_picker.clear()
		for bus: Array in _buses:
			bus_picker.add_item(str(bus[1]))
	bus_picker.select(_buses.find_custom(func(bus: Array) -> bool: return bus[0] == _bus_id))
	var rows: Array = []
	for row: Array in snapshot.get("subscriptions", []):
		rows.append([row[0], row[1], row[2][0], row[3], row[4], row[2]])
	var count: int = snapshot.get("subscription_count", 0)
	var title: String = "Subscriptions (%d of %d)" % [rows.size(), count]
	views.set_tab_title(
		subscriptions.get_index(false), title if count > rows.size() else "Subscriptions"
	)
	subscriptions.show_rows(rows)
	var tables: Dictionary[String, Table] = {"keys": keys, "services": services, "sticky": sticky}
	for field: String in tables:
		var field_rows: Array = snapshot.get(field, [])
		tables[field].show_rows(field_rows)
	var automata: Array = snapshot.automata
	var automata_count: int = snapshot.automata_count
	stack_list.show_automata(automata, automata_count)


func _show_status() -> void:
	if not _is_running:
		status.text = "The game is not running."
	elif pause_button.button_pressed:
		status.text = "Paused. The game goes on."
	else:
		status.text = "%d events left out" % _left_out if _left_out > 0 else ""


## Text without a wildcard is looked for anywhere in the key, as in the editor's other filters.
func _get_pattern() -> String:
	var text: String = filter.text
	return text if text.is_empty() or "*" in text or "|" in text else "*%s*" % text


func _forget_events() -> void:
	_left_out = 0
	event_list.clear()
	keys.show_rows([])


func _on_bus_picked(index: int) -> void:
	_bus_id = _buses[index][0]
	_forget_events()
	update_watch()


func _on_filter_changed(_text: String) -> void:
	event_list.set_filter(_get_pattern())
	update_watch()


func _on_clear_pressed() -> void:
	_forget_events()
	message_sent.emit("reset", [])
	_show_status()
