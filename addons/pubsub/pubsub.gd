@tool
extends PubSubBus
## The [code]PubSub[/code] autoload. All its members are those of [PubSubBus].
