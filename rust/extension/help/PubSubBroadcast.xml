<?xml version="1.0" encoding="UTF-8" ?>
<class name="PubSubBroadcast" inherits="RefCounted">
	<brief_description>
		One event, as receivers and the rules of a broker see it.
	</brief_description>
	<description>
		The bus makes it, and passes it to the callback of [method PubSubBus.add_receiver] and to the actions of [PubSubBroker]. A script may keep it.
		[codeblock]
		var report := func(bc: PubSubBroadcast): print(bc.from, bc.title, bc.data)
		PubSub.add_receiver(self, "", "*", report)
		[/codeblock]
	</description>
	<members>
		<member name="data" type="Variant">
			The payload: [code]null[/code], the event's one argument, or an [Array] of several. Read-only.
			[codeblock]
			extends Node

			func _on_broadcast(bc: PubSubBroadcast) -&gt; void:
				print("Damage: ", bc.data.amount)
			[/codeblock]
		</member>
		<member name="from" type="Variant">
			The object that was passed to [method PubSubBus.send], or [code]null[/code] for an event without a sender. Read-only.
			[codeblock]
			extends Node

			func _on_broadcast(bc: PubSubBroadcast) -&gt; void:
				if bc.from is Node2D:
					print(bc.from.position)
			[/codeblock]
		</member>
		<member name="handled" type="bool" default="false">
			Set it to stop the event. No later listener of any kind gets it, not even from the async queue.
			[codeblock]
			extends Node

			func _on_broadcast(bc: PubSubBroadcast) -&gt; void:
				bc.handled = bc.data.amount &lt; 5
			[/codeblock]
		</member>
		<member name="title" type="Variant">
			The event's key, as the [String] or [StringName] that was published. Read-only.
			[codeblock]
			extends Node

			func _on_broadcast(bc: PubSubBroadcast) -&gt; void:
				print(bc.title.trim_suffix("_died"), " is no more")
			[/codeblock]
		</member>
		<member name="uniqueid" type="int">
			Counts up with each event of the bus. Read-only.
			[codeblock]
			extends Node

			func _on_broadcast(bc: PubSubBroadcast) -&gt; void:
				print("Event number ", bc.uniqueid)
			[/codeblock]
		</member>
	</members>
</class>
