extends Logger
## Keeps the engine's errors and warnings until a test takes them.

# The engine logs from any thread.
var _mutex := Mutex.new()
var _errors := []
var _warnings := []


func take_errors() -> Array:
	return _take(_errors)


func take_warnings() -> Array:
	return _take(_warnings)


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	_mutex.lock()
	var texts := _warnings if error_type == ERROR_TYPE_WARNING else _errors
	texts.append(rationale if rationale else code)
	_mutex.unlock()


func _take(texts: Array) -> Array:
	_mutex.lock()
	var taken := texts.duplicate()
	texts.clear()
	_mutex.unlock()
	return taken
