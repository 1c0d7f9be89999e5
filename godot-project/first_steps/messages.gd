extends RichTextLabel
## Lists what the other nodes have to say.


func _ready() -> void:
	PubSub.subscribe("message", _on_message)


func _on_message(line: String) -> void:
	add_text(line + "\n")
