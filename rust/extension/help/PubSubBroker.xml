<?xml version="1.0" encoding="UTF-8" ?>
<class name="PubSubBroker" inherits="RefCounted">
	<brief_description>
		Runs actions for an event according to its sender's type.
	</brief_description>
	<description>
		[method PubSubBus.create_broker] makes it. For each event with a sender, it runs the rules for the event's title from the sender's base type down to its own, and within one type in the order of registration. Setting [member PubSubBroadcast.handled] stops the chain and the event.
		[codeblock]
		var broker := PubSub.create_broker()
		broker.register("Node2D", "exploded", "queue_free()")
		broker.start()
		[/codeblock]
	</description>
	<methods>
		<method name="clear">
			<return type="void" />
			<description>
				Removes every rule.
				[codeblock]
				PubSub.get_broker().clear()
				[/codeblock]
			</description>
		</method>
		<method name="is_running">
			<return type="bool" />
			<description>
				Tells whether it listens. [method PubSubBus.clear] stops it too.
				[codeblock]
				if not PubSub.get_broker().is_running():
					PubSub.get_broker().start()
				[/codeblock]
			</description>
		</method>
		<method name="load_rules">
			<return type="int" enum="Error" />
			<param index="0" name="path" type="String" />
			<description>
				Loads a JSON file of rules, whole or not at all, in place of those that it gave before. Rule files are code: load only files that you would run as scripts.
				The file maps types to titles to lists of rules, as in [code]{"Monster": {"on_hit": [{"script_file": "grunt"}]}}[/code]. A rule has either an [code]"expression"[/code] or a [code]"script_file"[/code], which is relative to the file or a [code]res://[/code] path, and any options of [method register]. The file is UTF-8, of up to 4 MiB.
				[codeblock]
				if PubSub.get_broker().load_rules("res://rules/monsters.json") != OK:
					get_tree().quit(1)
				[/codeblock]
			</description>
		</method>
		<method name="load_script">
			<return type="int" enum="Error" />
			<param index="0" name="path" type="String" />
			<description>
				Registers a script by its constant [code]BROKER_RULE[/code], which holds [code]type[/code], [code]title[/code] and any options of [method register]. Loading it again replaces its rule. Such a script looks like this:
				[codeblock]
				extends RefCounted

				const BROKER_RULE = {type = "Node2D", title = "exploded"}

				static func run(sender: Node2D, _bc: PubSubBroadcast) -&gt; void:
					sender.queue_free()
				[/codeblock]
			</description>
		</method>
		<method name="register">
			<return type="int" />
			<param index="0" name="type" type="Variant" />
			<param index="1" name="title" type="Variant" />
			<param index="2" name="action" type="Variant" />
			<param index="3" name="options" type="Dictionary" default="{}" />
			<description>
				Adds a rule, and returns its id, or [code]0[/code] if it was refused. [param type] is a [code]class_name[/code], the name of an engine class, or a [Script]. [param title] is exact.
				[param action] is one of:
				- A [Callable], which gets the [PubSubBroadcast]. The rule ends when its object is freed.
				- A [Script], or its [code].gd[/code] or [code]uid://[/code] path, with [code]run(sender, bc)[/code]. If that is not static, the rule keeps one instance.
				- Any other [String]: one [Expression] of up to 1,000 characters, in which [code]self[/code] is the sender and [code]bc[/code] the broadcast. It cannot assign, or name an autoload or a singleton.
				The [param options] are:
				- [code]filter_field[/code]: a dotted path on the sender, which must exist for the rule to match.
				- [code]filter_value[/code]: what that field must be. For text, this is a pattern.
				- [code]is_override[/code]: if this rule matches, the rules of its base types do not run.
				[codeblock]
				var only_orcs := {filter_field = "race", filter_value = "orc*"}
				PubSub.get_broker().register("CharacterBody2D", "on_hit", "take_hit(bc.data.amount)", only_orcs)
				[/codeblock]
			</description>
		</method>
		<method name="start">
			<return type="void" />
			<description>
				Starts listening, at priority 0, after the listeners that are there already. A new broker is stopped.
				[codeblock]
				PubSub.create_broker().start()
				[/codeblock]
			</description>
		</method>
		<method name="stop">
			<return type="void" />
			<description>
				Stops listening. The rules stay.
				[codeblock]
				PubSub.get_broker().stop()
				[/codeblock]
			</description>
		</method>
		<method name="unregister">
			<return type="bool" />
			<param index="0" name="rule_id" type="int" />
			<description>
				Removes a rule, and tells whether it was there.
				[codeblock]
				var id := PubSub.get_broker().register("Node2D", "exploded", "hide()")
				PubSub.get_broker().unregister(id)
				[/codeblock]
			</description>
		</method>
	</methods>
</class>
