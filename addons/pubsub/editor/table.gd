@tool
extends Tree
## A table of plain text. Rows are rewritten in place, which keeps the selection and the scrolling.

var _titles: PackedStringArray
var _rows: Array = []
var _sort_column: int = -1
var _is_descending: bool = false


## A column with a weight of 0 is a narrow one for numbers or single words.
func _init(titles: PackedStringArray = [""], weights: PackedInt32Array = [1]) -> void:
	_titles = titles
	columns = titles.size()
	column_titles_visible = true
	hide_root = true
	hide_folding = true
	select_mode = SELECT_ROW
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for column: int in columns:
		set_column_title(column, titles[column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_clip_content(column, true)
		set_column_expand(column, weights[column] > 0)
		set_column_expand_ratio(column, weights[column])
		set_column_custom_minimum_width(column, roundi(84 * EditorInterface.get_editor_scale()))
	create_item()


## Lets a click on a title sort the rows.
func make_sortable(column: int, is_descending: bool) -> void:
	column_title_clicked.connect(_on_title_clicked)
	sort_by(column, is_descending)


func sort_by(column: int, is_descending: bool) -> void:
	_sort_column = column
	_is_descending = is_descending
	for other: int in columns:
		var arrow: String = " ↓" if is_descending else " ↑"
		set_column_title(other, _titles[other] + (arrow if other == column else ""))
	show_rows(_rows)


## Each row has a value per column, and may have one more, which [method get_extra] returns.
func show_rows(rows: Array) -> void:
	_rows = rows
	if _sort_column >= 0:
		rows.sort_custom(_comes_first)
	var items: Array[TreeItem] = get_root().get_children()
	for surplus: TreeItem in items.slice(rows.size()):
		surplus.free()
	for index: int in rows.size():
		var row: Array = rows[index]
		fill(items[index] if index < items.size() else create_item(), row)


func fill(item: TreeItem, row: Array) -> void:
	for column: int in columns:
		var value: Variant = row[column]
		item.set_text(column, "%.1f" % value if value is float else str(value).replace("\n", "↵"))
	item.set_metadata(0, row[columns] if row.size() > columns else null)


## The selected row's last, hidden value.
func get_extra() -> Variant:
	return get_selected().get_metadata(0) if get_selected() != null else null


func _on_title_clicked(column: int, _button: int) -> void:
	sort_by(column, column == _sort_column and not _is_descending)


func _comes_first(one: Array, other: Array) -> bool:
	if one[_sort_column] == other[_sort_column]:
		return str(one) < str(other)
	return (one[_sort_column] > other[_sort_column]) == _is_descending
