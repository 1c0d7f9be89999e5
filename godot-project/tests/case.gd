extends Node
## The base of every test file. Each `test_*` function runs on a new instance, and may await.
##
## A test fails if an assertion fails, if it makes none, if it logs an error or a warning that it
## does not consume, if it leaves a node outside the tree, or if it does not end in time.

const ErrorLog := preload("res://tests/error_log.gd")

## A new bus outside the tree.
var bus: PubSubBus

var _error_log: ErrorLog
var _owned := []
var _failures: Array[String] = []
var _assertion_count := 0
# Tests assert from worker threads too.
var _assertion_mutex := Mutex.new()


func check(condition: Variant, note := "") -> void:
	_assert(true if condition else false, "the check is false", note)


## Asserts that the values have one type and are equal.
func same(actual: Variant, expected: Variant, note := "") -> void:
	if typeof(actual) == typeof(expected) and actual == expected:
		_assert(true, "", note)
	else:
		_assert(false, "got %s, expected %s" % [_describe(actual), _describe(expected)], note)


## Asserts that exactly one error was logged since the last look, and that it holds every part.
func expect_error(parts: Array) -> void:
	_expect_one("error", _error_log.take_errors(), parts)


## As [method expect_error], but a release build must log no warning.
func expect_warning(parts: Array) -> void:
	if OS.is_debug_build():
		_expect_one("warning", _error_log.take_warnings(), parts)
	else:
		same(_error_log.take_warnings(), [], "warnings in a release build")


## Consumes the errors logged since the last look, and returns their texts.
func take_errors() -> Array:
	return _error_log.take_errors()


## Returns the object, and frees it after the test unless it is gone by then.
func own(object: Object) -> Variant:
	_owned.append(object)
	return object


func frames(count := 1) -> void:
	for frame in count:
		await get_tree().process_frame


## Runs the callable on another thread, waits for it, and returns its result.
func on_worker(callable: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(callable)
	return thread.wait_to_finish()


## For the runner, before the test.
func begin_case(error_log: ErrorLog) -> void:
	_error_log = error_log
	bus = own(PubSubBus.new())


## For the runner, after the test. Frees what the test owns, and returns what went wrong.
func end_case() -> Array[String]:
	while not _owned.is_empty():
		var object: Variant = _owned.pop_back()
		if is_instance_valid(object) and object is not RefCounted:
			object.free()
	if _assertion_count == 0:
		_failures.append("the test made no assertion")
	return _failures


func _expect_one(kind: String, texts: Array, parts: Array) -> void:
	var holds := texts.size() == 1
	for part: Variant in parts:
		holds = holds and str(part) in texts[0]
	_assert(holds, "expected one %s with %s, got %s" % [kind, parts, texts], "")


func _assert(holds: bool, complaint: String, note: String) -> void:
	_assertion_mutex.lock()
	_assertion_count += 1
	if not holds:
		var place := "assertion %d%s" % [_assertion_count, _calling_line()]
		_failures.append("%s: %s%s" % [place, complaint, " (%s)" % note if note else ""])
	_assertion_mutex.unlock()


# Empty in a release build, which keeps no call stack.
func _calling_line() -> String:
	for frame: Dictionary in get_stack():
		if frame.source != "res://tests/case.gd":
			return " at %s:%d" % [frame.source.get_file(), frame.line]
	return ""


func _describe(value: Variant) -> String:
	return "%s (%s)" % [value, type_string(typeof(value))]
