extends Node
## Prints the benchmark as Markdown tables. `--filter=text` keeps the rows that contain the text,
## and `--probe` runs those that need the probe build instead of the others.

const GROUPS: Array[String] = [
	"publish",
	"shapes",
	"subscribe",
	"queues",
	"values",
	"broadcasts",
	"stack",
	"setup",
	"scaling",
	"game_mix"
]
const PROBE_GROUPS: Array[String] = ["floor", "memory"]


func _ready() -> void:
	var filter := ""
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--filter="):
			filter = argument.trim_prefix("--filter=")
	var build := "editor binary" if OS.is_debug_build() else "release export"
	print("Godot %s, %s, %s" % [Engine.get_version_info().string, build, OS.get_processor_name()])
	await get_tree().process_frame
	for group in PROBE_GROUPS if "--probe" in OS.get_cmdline_user_args() else GROUPS:
		var rows: Node = load("res://bench/rows/%s.gd" % group).new()
		rows.filter = "" if filter == group else filter
		rows.name = group
		add_child(rows)
		await rows.run()
		rows.free()
		await get_tree().process_frame
	get_tree().quit()
