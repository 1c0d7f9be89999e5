@tool
extends RefCounted
## Opens a listener in the script editor.


## [param listener] holds a name, the paths of its script and that one's bases, and a method.
static func open(listener: Variant) -> void:
	if listener == null:
		return
	var paths: PackedStringArray = listener[1]
	var method: String = listener[2]
	var scripts: Array[Script] = []
	for path: String in paths:
		if ResourceLoader.exists(path):
			scripts.append(load(path))
	for script: Script in scripts:
		var line: int = _find_line(script, method)
		if line > 0:
			_show(script, line)
			return
	if not scripts.is_empty():
		_show(scripts[0], 1)


## Counts from 1; 0 if the method is not there, as for a lambda without a name.
static func _find_line(script: Script, method: String) -> int:
	if not method.is_valid_unicode_identifier():
		return 0
	var declaration: RegEx = RegEx.create_from_string("(?m)^[^#\\n]*\\bfunc\\s+%s\\s*\\(" % method)
	var found: RegExMatch = declaration.search(script.source_code)
	return 0 if found == null else script.source_code.left(found.get_end()).count("\n") + 1


static func _show(script: Script, line: int) -> void:
	EditorInterface.edit_script(script, line)
	EditorInterface.set_main_screen_editor("Script")
