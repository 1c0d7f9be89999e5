extends RefCounted

const BROKER_RULE := {type = "Node", title = "hit"}


static func run(_sender: Node, _bc: PubSubBroadcast) -> void:
	pass
