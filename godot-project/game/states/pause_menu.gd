class_name PauseMenuState
extends MenuState
## Covers any other state. It is on the stack when it saves, so a loaded game opens paused.

@onready var _save_game: SaveGame = PubSub.get_service(SaveGame.SERVICE)
@onready var _load_button: Button = %Load
@onready var _status: Label = %Status


func _ready() -> void:
	super()
	_load_button.disabled = not _save_game.exists()


func on_state_restored(data: Dictionary) -> void:
	super(data)
	_status.text = "Game loaded."


func _on_resume_pressed() -> void:
	finish_state()


func _on_save_pressed() -> void:
	var error := _save_game.write()
	_status.text = "Game saved." if error == OK else "Cannot save: %s." % error_string(error)
	_load_button.disabled = not _save_game.exists()


func _on_load_pressed() -> void:
	var error := _save_game.restore()
	if error != OK:
		_status.text = "Cannot load: %s." % error_string(error)
