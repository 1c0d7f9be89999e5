@tool
extends EditorDebuggerPlugin
## Gives each running game a PubSub tab, and carries messages between the two.

const Tab := preload("debugger_tab.gd")

var _tabs: Dictionary[int, Tab] = {}


func _setup_session(session_id: int) -> void:
	var session: EditorDebuggerSession = get_session(session_id)
	var tab: Tab = Tab.new()
	tab.message_sent.connect(_send.bind(session_id))
	session.started.connect(tab.start_session)
	session.stopped.connect(tab.stop_session)
	session.add_session_tab(tab)
	_tabs[session_id] = tab
	if session.is_active():
		tab.start_session()


func _has_capture(capture: String) -> bool:
	return capture == "pubsub"


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message != "pubsub:batch":
		return false
	var batch: Dictionary = data[0]
	_tabs[session_id].show_batch(batch)
	return true


func _send(message: String, data: Array, session_id: int) -> void:
	var session: EditorDebuggerSession = get_session(session_id)
	if session.is_active():
		session.send_message("pubsub:" + message, data)
