@tool
extends HSplitContainer
## The latest events, each under the one that caused it, and who heard the selected one.

const MAX_ROWS: int = 1000
const KEY_COLUMN: int = 0
const HEARD_COLUMN: int = 5
const Table := preload("table.gd")
const ListenerLink := preload("listener_link.gd")

var events: Table = Table.new(
	["Key", "Frame", "Kind", "Sender", "Payload", "Heard by", "Time (µs)"], [5, 0, 0, 3, 3, 0, 0]
)
var listeners: Table = Table.new(["Listeners, in order"], [1])

var _history: Array[Dictionary] = []
var _filter: String = ""
## The latest row at each depth.
var _causes: Array[TreeItem] = []
var _row_count: int = 0


func _init() -> void:
	name = "Events"
	events.size_flags_stretch_ratio = 3.5
	events.hide_folding = false
	events.item_selected.connect(_show_listeners)
	listeners.tooltip_text = "Double-click a listener to open its script."
	listeners.item_activated.connect(func() -> void: ListenerLink.open(listeners.get_extra()))
	add_child(events)
	add_child(listeners)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		set_filter(_filter)


func add_events(batch: Array) -> void:
	if batch.is_empty():
		return
	_history.append_array(batch)
	_history = _history.slice(-MAX_ROWS)
	for event: Dictionary in batch:
		_add_row(event)
	while _row_count > MAX_ROWS:
		var oldest: TreeItem = events.get_root().get_first_child()
		_row_count -= _count_rows(oldest)
		if not _causes.is_empty() and _causes[0] == oldest:
			_causes.clear()
		oldest.free()
	# A selection means that somebody is reading, so the list stays where it is.
	if events.get_selected() == null and not _causes.is_empty():
		events.scroll_to_item(_causes[-1])


func set_filter(pattern: String) -> void:
	_filter = pattern
	var history: Array[Dictionary] = _history
	clear()
	add_events(history)


func clear() -> void:
	_history = []
	_causes.clear()
	_row_count = 0
	events.show_rows([])
	listeners.show_rows([])


func _add_row(event: Dictionary) -> void:
	var key: String = event.key
	var depth: int = event.depth
	_causes.resize(mini(depth, _causes.size()))
	if not _fits_filter(key):
		return
	var item: TreeItem = events.create_item(null if _causes.is_empty() else _causes[-1])
	var heard: String = str(event.heard) if event.heard > 0 else "nobody"
	var payload: String = "" if event.payload == "null" else event.payload
	events.fill(
		item, [key, event.frame, event.kind, event.sender, payload, heard, event.usec, event]
	)
	if event.heard == 0:
		for column: int in [KEY_COLUMN, HEARD_COLUMN]:
			item.set_custom_color(column, get_theme_color(&"warning_color", &"Editor"))
	_causes.append(item)
	_row_count += 1


func _fits_filter(key: String) -> bool:
	for alternative: String in _filter.split("|"):
		if key.match(alternative):
			return true
	return _filter.is_empty()


func _count_rows(item: TreeItem) -> int:
	var count: int = 1
	for child: TreeItem in item.get_children():
		count += _count_rows(child)
	return count


func _show_listeners() -> void:
	var event: Dictionary = events.get_extra()
	var rows: Array = []
	for listener: Array in event.listeners:
		rows.append(["%d. %s" % [rows.size() + 1, listener[0]], listener])
	if event.heard > rows.size():
		rows.append(["and %d more" % (event.heard - rows.size())])
	listeners.show_rows(rows if not rows.is_empty() else [["Nobody heard this event."]])
