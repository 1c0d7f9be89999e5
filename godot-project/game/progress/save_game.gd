class_name SaveGame
extends Node
## A saved battle is the state stack, with its blackboard, and what the listeners add.

const SERVICE := &"save_game"

@export var turns: PushdownAutomata
@export var path := "user://battle.save"


func _ready() -> void:
	PubSub.register_service(SERVICE, self)


func exists() -> bool:
	return FileAccess.file_exists(path)


func capture() -> Dictionary:
	var world := {}
	PubSub.publish(GameEvent.SAVING, world)
	return {stack = turns.save_stack(), world = world}


func write() -> Error:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	return OK if file.store_var(capture()) else ERR_FILE_CANT_WRITE


func restore() -> Error:
	var file := FileAccess.open(path, FileAccess.READ)
	if not file:
		return FileAccess.get_open_error()
	var saved: Variant = file.get_var()
	if saved is not Dictionary or not saved.has_all(["stack", "world"]):
		return ERR_FILE_CORRUPT
	# The stack goes first: if it refuses the data, nothing has changed yet.
	var error: Error = turns.restore_stack(saved.stack)
	if error == OK:
		PubSub.publish(GameEvent.LOADING, saved.world)
	return error
