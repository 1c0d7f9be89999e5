@tool
extends EditorPlugin
## Registers the autoload and adds the debugger tab.
##
## Nothing here names a native class, so that it can explain itself when the library is missing.

const AUTOLOAD: String = "PubSub"
const AUTOLOAD_SETTING: String = "autoload/" + AUTOLOAD
const AUTOLOAD_PATH: String = "res://addons/pubsub/pubsub.gd"
const MISSING_LIBRARY: String = (
	"PubSub: its library for this platform is not loaded, so nothing was registered. Install the"
	+ " addon from a release zip, or run `cargo xtask build` in its source and copy addons/pubsub"
	+ " again. Then restart the editor and enable the plugin again."
)
const Debugger := preload("editor/debugger.gd")

var _debugger: Debugger


func _enter_tree() -> void:
	if not _has_library():
		push_error(MISSING_LIBRARY)
		return
	_debugger = Debugger.new()
	add_debugger_plugin(_debugger)


func _exit_tree() -> void:
	if _debugger != null:
		remove_debugger_plugin(_debugger)
		_debugger = null


func _enable_plugin() -> void:
	if not _has_library():
		return
	if not ProjectSettings.has_setting(AUTOLOAD_SETTING):
		add_autoload_singleton(AUTOLOAD, AUTOLOAD_PATH)
	elif not _owns_autoload():
		push_error("PubSub: another autoload is named PubSub. Rename it, and enable this again.")
		return
	_move_autoload_to_front()
	ProjectSettings.save()


func _disable_plugin() -> void:
	if _owns_autoload():
		remove_autoload_singleton(AUTOLOAD)
		ProjectSettings.save()


func _has_library() -> bool:
	return ClassDB.class_exists(&"PubSubBus")


func _owns_autoload() -> bool:
	var path: String = str(ProjectSettings.get_setting(AUTOLOAD_SETTING, "")).trim_prefix("*")
	if path.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(path)):
		path = ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	return path == AUTOLOAD_PATH


## Only the autoloads after it can use it in their _init.
func _move_autoload_to_front() -> void:
	var settings: Array[String] = [AUTOLOAD_SETTING]
	var orders: Array[int] = [ProjectSettings.get_order(AUTOLOAD_SETTING)]
	for property: Dictionary in ProjectSettings.get_property_list():
		var setting: String = property.name
		if setting.begins_with("autoload/") and setting != AUTOLOAD_SETTING:
			settings.append(setting)
			orders.append(ProjectSettings.get_order(setting))
	orders.sort()
	for position: int in settings.size():
		ProjectSettings.set_order(settings[position], orders[position])
