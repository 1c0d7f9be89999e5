class_name Critter
extends Button
## A monster that fears an experienced player. Its subscriptions end when it is freed.

const XP_REWARD := 10
const SCARY_XP := 20


func _ready() -> void:
	PubSub.subscribe("xp_changed", _on_xp_changed)
	PubSub.subscribe_instant("roll_call", _on_roll_call)


func _pressed() -> void:
	PubSub.send(self, "critter_died", XP_REWARD)
	queue_free()


## Called by the rule in rules.json.
func say(words: String) -> void:
	PubSub.publish("message", "%s: %s" % [name, words])


func _on_xp_changed(xp: int) -> void:
	if xp >= SCARY_XP:
		text = "Eek!"


func _on_roll_call() -> String:
	return name
