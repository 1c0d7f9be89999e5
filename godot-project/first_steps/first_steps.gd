extends CenterContainer
## Starts the broker. No other node of this scene holds a reference to another.

const Bot := preload("bot.gd")


func _ready() -> void:
	var broker: PubSubBroker = PubSub.create_broker()
	broker.load_rules("res://first_steps/rules.json")
	broker.start()

	if "--bot" in OS.get_cmdline_user_args():
		add_child(Bot.new())
