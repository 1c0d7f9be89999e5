extends Node
## Runs the tests that `cargo xtask test` lists, and marks the start and the end of each.
##
## Its user arguments are a file with one `<area>/<file>.<function>` a line, and the seconds that
## one test may take.

const Case := preload("res://tests/case.gd")
const ErrorLog := preload("res://tests/error_log.gd")

var _error_log := ErrorLog.new()
var _finished_test := ""


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	OS.add_logger(_error_log)
	for test in FileAccess.get_file_as_string(arguments[0]).split("\n"):
		# Every test starts at the same point of a frame.
		await get_tree().process_frame
		print("@runner start ", test)
		var failures := await _run(test, int(arguments[1]))
		for text: String in _error_log.take_errors() + _error_log.take_warnings():
			failures.append("unexpected in the log: " + text)
		for failure in failures:
			print(failure)
		print("@runner ", "failed" if failures else "passed")
	OS.remove_logger(_error_log)
	get_tree().quit()


func _run(test: String, seconds: int) -> Array[String]:
	var script: GDScript = load("res://tests/%s.gd" % test.get_basename())
	if script == null or not script.can_instantiate():
		return ["the test file does not load"]
	var orphans_before := _orphan_count()
	var case: Case = script.new()
	case.begin_case(_error_log)
	add_child(case)

	var deadline := Time.get_ticks_msec() + seconds * 1000
	_call(case, test)
	while _finished_test != test and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	# The test may have ended inside a signal or a listener of an object that is about to be freed.
	await get_tree().process_frame

	var failures := case.end_case()
	case.free()
	if _finished_test != test:
		failures.append("the test timed out after %d s" % seconds)
	get_tree().paused = false
	Engine.time_scale = 1.0
	PubSub.clear()
	# Lets deferred calls and queued deletions happen while they still count against this test.
	await get_tree().process_frame
	if _orphan_count() > orphans_before:
		failures.append("the test left %d orphan nodes" % (_orphan_count() - orphans_before))
	return failures


func _call(case: Case, test: String) -> void:
	await case.call(test.get_extension())
	_finished_test = test


# Always 0 in a release build, where only the engine's report at exit shows a leak.
func _orphan_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
