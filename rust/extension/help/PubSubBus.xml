<?xml version="1.0" encoding="UTF-8" ?>
<class name="PubSubBus" inherits="Node">
	<brief_description>
		Carries events between nodes that do not know each other.
	</brief_description>
	<description>
		The [code]PubSub[/code] autoload is a bus. [code]PubSubBus.new()[/code] makes an independent one, which also works outside the tree; free it like any node.
		[b]Keys[/b] are any value but [code]null[/code] or a [Signal]. [code]"a"[/code] and [code]&amp;"a"[/code] are one key, as are [code]1[/code] and [code]1.0[/code]. Objects compare by identity, containers by their content at the time of the call.
		[b]The payload[/b] of an event is [code]null[/code] without arguments, the argument if there is one, and an [Array] if there are more.
		[b]Order:[/b] all kinds of listeners share one order, by priority and then by age. A listener that is removed, freed or queued for deletion hears nothing more, and one that is added during an event does not hear that event. A listener may call any method of the bus, up to 64 events deep.
		[b]Threads:[/b] listeners always run on the main thread. Any thread may subscribe, unsubscribe, queue events and use services. On another thread [method publish], [method publish_sticky] and [method send] are deferred, and methods that wait or need an answer from listeners are errors.
		[b]Errors:[/b] a call with a bad argument prints one error, changes nothing and returns an empty value.
		[codeblock]
		extends Label

		func _ready() -&gt; void:
			PubSub.subscribe("score_changed", _on_score_changed)
			PubSub.publish("score_changed", 10)

		func _on_score_changed(score: int) -&gt; void:
			text = str(score)
		[/codeblock]
	</description>
	<methods>
		<method name="add_receiver">
			<return type="PubSubBus" />
			<param index="0" name="owner" type="Object" />
			<param index="1" name="name" type="Variant" />
			<param index="2" name="message_filter" type="Variant" />
			<param index="3" name="callback" type="Callable" />
			<param index="4" name="options" type="Dictionary" default="{}" />
			<description>
				Calls [param callback] with a [PubSubBroadcast] for each event whose key fits the pattern [param message_filter] (see [method subscribe_pattern]). Returns the bus.
				The receiver ends when [param owner] is freed, when the callback returns [code]true[/code], or when another is added under its [param name]. The name [code]""[/code] replaces none. The [param options] are [code]priority[/code], [code]once[/code], [code]from[/code] and [code]when[/code], as in [method subscribe].
				[codeblock]
				var report := func(bc: PubSubBroadcast): print(bc.from, " sent ", bc.title)
				PubSub.add_receiver(self, "obituaries", "*_died", report)
				[/codeblock]
			</description>
		</method>
		<method name="clear">
			<return type="void" />
			<description>
				Removes every subscription, receiver, queued event, kept value and service, those of autoloads too. It also ends all waits and forwarding, and stops the broker, which keeps its rules.
				[codeblock]
				PubSub.clear()
				get_tree().reload_current_scene()
				[/codeblock]
			</description>
		</method>
		<method name="clear_instant_events">
			<return type="void" />
			<description>
				Removes every subscription made with [method subscribe_instant].
				[codeblock]
				PubSub.clear_instant_events()
				[/codeblock]
			</description>
		</method>
		<method name="clear_sticky">
			<return type="void" />
			<param index="0" name="event_key" type="Variant" default="null" />
			<description>
				Forgets the kept value of one key, or of all. Nobody is told.
				[codeblock]
				PubSub.clear_sticky("weather")
				[/codeblock]
			</description>
		</method>
		<method name="create_broker">
			<return type="PubSubBroker" />
			<param index="0" name="filter" type="String" default="&quot;*&quot;" />
			<description>
				Makes this bus's broker, stopped, for the titles that fit the pattern [param filter]. The bus keeps it. A former broker stops for good and loses its rules.
				[codeblock]
				var broker := PubSub.create_broker("on_*")
				broker.start()
				[/codeblock]
			</description>
		</method>
		<method name="forward">
			<return type="void" />
			<param index="0" name="source" type="Variant" />
			<description>
				Passes each emission of a [Signal] to [method send], with the signal's object as the sender and its name as the title. Given an [Object], it does so for every signal that the object's script or a base script declares. Forwarding twice sends once.
				[codeblock]
				PubSub.forward(self)
				PubSub.forward(get_viewport().size_changed)
				[/codeblock]
			</description>
		</method>
		<method name="get_broker">
			<return type="PubSubBroker" />
			<description>
				Returns what [method create_broker] made last, or [code]null[/code].
				[codeblock]
				PubSub.get_broker().stop()
				[/codeblock]
			</description>
		</method>
		<method name="get_pending_count">
			<return type="int" />
			<description>
				Returns how many deliveries of [method publish_async] wait. That may include some whose listener is gone.
				[codeblock]
				while PubSub.get_pending_count() &gt; 0:
					await get_tree().process_frame
				[/codeblock]
			</description>
		</method>
		<method name="get_service">
			<return type="Variant" />
			<param index="0" name="service_id" type="Variant" />
			<description>
				Returns the service, or [code]null[/code] if it is absent.
				[codeblock]
				var music: AudioStreamPlayer = PubSub.get_service("music")
				if music != null:
					music.play()
				[/codeblock]
			</description>
		</method>
		<method name="get_stats">
			<return type="Dictionary" />
			<description>
				Returns the present number of [code]subscriptions[/code] (of every kind), [code]services[/code], [code]sticky[/code] values and [code]pending[/code] deliveries, and the totals so far of events [code]published[/code] and calls [code]delivered[/code]. It checks every entry for freed objects first, so it is not for each frame.
				[codeblock]
				print(PubSub.get_stats().subscriptions)
				[/codeblock]
			</description>
		</method>
		<method name="get_sticky">
			<return type="Variant" />
			<param index="0" name="event_key" type="Variant" />
			<param index="1" name="default" type="Variant" default="null" />
			<description>
				Returns the value that [method publish_sticky] has kept for this key, or else [param default].
				[codeblock]
				var weather: String = PubSub.get_sticky("weather", "sun")
				[/codeblock]
			</description>
		</method>
		<method name="get_subscribers">
			<return type="Dictionary[]" />
			<param index="0" name="event_key" type="Variant" />
			<description>
				Lists, in order, who would get [code]publish(event_key)[/code]; [code]when[/code] conditions are not asked. Each entry has [code]id[/code], [code]kind[/code], [code]listener[/code], [code]owner[/code], [code]name[/code] (a receiver's), [code]filter[/code] and [code]priority[/code]. The kinds are [code]"exact"[/code], [code]"pattern"[/code], [code]"all"[/code], [code]"receiver"[/code], [code]"wait"[/code] and [code]"broker"[/code].
				[codeblock]
				for entry in PubSub.get_subscribers("score_changed"):
					print(entry.priority, " ", entry.listener)
				[/codeblock]
			</description>
		</method>
		<method name="get_trace">
			<return type="Dictionary[]" />
			<description>
				Returns the recorded events, oldest first. Each has [code]id[/code], [code]frame[/code], [code]depth[/code] (0 unless a listener published it), [code]kind[/code], [code]key[/code], [code]from[/code], [code]payload[/code] (as short text), [code]listeners[/code] (the names of those that heard it) and [code]usec[/code].
				[codeblock]
				for event in PubSub.get_trace():
					print(event.key, " was heard by ", event.listeners)
				[/codeblock]
			</description>
		</method>
		<method name="has_service">
			<return type="bool" />
			<param index="0" name="service_id" type="Variant" />
			<description>
				Tells whether a service is registered and not freed.
				[codeblock]
				if not PubSub.has_service("spawner"):
					PubSub.register_service("spawner", self)
				[/codeblock]
			</description>
		</method>
		<method name="process">
			<return type="bool" />
			<description>
				Makes one delivery that [method publish_async] has queued. Returns [code]false[/code] if none waited.
				[codeblock]
				while PubSub.process():
					await get_tree().process_frame
				[/codeblock]
			</description>
		</method>
		<method name="process_for">
			<return type="int" />
			<param index="0" name="usec" type="int" />
			<description>
				Makes queued deliveries until [param usec] microseconds have passed, and at least one if any waits. Returns how many. What is queued meanwhile waits for the next call.
				[codeblock]
				print(PubSub.process_for(2000), " deliveries in 2 ms")
				[/codeblock]
			</description>
		</method>
		<method name="publish" qualifiers="vararg">
			<return type="void" />
			<param index="0" name="event_key" type="Variant" />
			<description>
				Calls the listeners of [param event_key] now, with the further arguments. Those are not copied. A listener that awaits is started and not waited for.
				[codeblock]
				PubSub.publish("item_found", "sword", 500)
				[/codeblock]
			</description>
		</method>
		<method name="publish_and_wait">
			<return type="Variant" />
			<param index="0" name="event_key" type="Variant" />
			<param index="1" name="payload" type="Variant" default="null" />
			<param index="2" name="timeout" type="float" default="0.0" />
			<description>
				Publishes, and when awaited gives an [Array] of what the listeners return, once those that await have finished too. One that is freed meanwhile, or unfinished after [param timeout] real seconds ([code]0[/code] for never), counts as [code]null[/code].
				[codeblock]
				await PubSub.publish_and_wait("fade_out", 0.5, 2.0)
				get_tree().reload_current_scene()
				[/codeblock]
			</description>
		</method>
		<method name="publish_async" qualifiers="vararg">
			<return type="void" />
			<param index="0" name="event_key" type="Variant" />
			<description>
				Queues one delivery for each present listener, and calls none. [method process], [method process_for] or [member async_budget_usec] makes the deliveries, oldest first. At most 1,000,000 may wait.
				[codeblock]
				PubSub.async_budget_usec = 2000
				PubSub.publish_async("plan_turn")
				[/codeblock]
			</description>
		</method>
		<method name="publish_deferred" qualifiers="vararg">
			<return type="void" />
			<param index="0" name="event_key" type="Variant" />
			<description>
				Publishes later in this frame, to those who listen by then. An event that a deferred one defers goes out in the next frame. At most 1,000,000 may wait.
				[codeblock]
				# Safe inside a physics callback, even if a listener adds bodies.
				PubSub.publish_deferred("crate_broken", Vector2(64, 32))
				[/codeblock]
			</description>
		</method>
		<method name="publish_instant" qualifiers="vararg">
			<return type="Array" />
			<param index="0" name="event_key" type="Variant" />
			<description>
				Calls the instant listeners of [param event_key], and returns their replies in order.
				[codeblock]
				var is_blocked := PubSub.publish_instant("blocks_tile", Vector2i(3, 4)).has(true)
				[/codeblock]
			</description>
		</method>
		<method name="publish_sticky">
			<return type="void" />
			<param index="0" name="event_key" type="Variant" />
			<param index="1" name="payload" type="Variant" default="null" />
			<description>
				Keeps [param payload] as the key's value, then publishes it. A later subscriber or receiver gets the kept values that it matches at once, oldest first; if its owner is a node that is not ready, right after [method Node._ready].
				[codeblock]
				PubSub.publish_sticky("weather", "rain")
				PubSub.subscribe("weather", func(weather: String): print(weather), {owner = self})
				[/codeblock]
			</description>
		</method>
		<method name="publish_to_random" qualifiers="vararg">
			<return type="bool" />
			<param index="0" name="event_key" type="Variant" />
			<description>
				Calls one of the exact or pattern subscribers of [param event_key], and tells whether there was one. The choice follows [method @GlobalScope.seed].
				[codeblock]
				if not PubSub.publish_to_random("job_offered", Vector2i(3, 4)):
					print("No worker is free.")
				[/codeblock]
			</description>
		</method>
		<method name="register_service">
			<return type="void" />
			<param index="0" name="service_id" type="Variant" />
			<param index="1" name="service" type="Variant" />
			<description>
				Offers [param service] under an id, in place of any earlier one. Ids follow the rules of keys. A service is any value but [code]null[/code] or a [Signal]. A [RefCounted] is kept alive; any other object is absent once it is freed.
				[codeblock]
				PubSub.register_service("spawner", self)
				[/codeblock]
			</description>
		</method>
		<method name="remove_owner">
			<return type="int" />
			<param index="0" name="owner" type="Variant" />
			<description>
				Removes an object's receivers and all its subscriptions, instant ones too, and returns how many. A freed object needs no such call; one that goes back into a pool does.
				[codeblock]
				PubSub.remove_owner(self)
				[/codeblock]
			</description>
		</method>
		<method name="remove_receiver">
			<return type="bool" />
			<param index="0" name="name" type="Variant" />
			<description>
				Removes the receiver with this name, and tells whether it was there.
				[codeblock]
				PubSub.remove_receiver("obituaries")
				[/codeblock]
			</description>
		</method>
		<method name="send" qualifiers="vararg">
			<return type="PubSubBus" />
			<param index="0" name="from" type="Object" />
			<param index="1" name="title" type="Variant" />
			<description>
				[method publish] with a sender, which receivers, the broker and the [code]from[/code] option go by. Returns the bus.
				[codeblock]
				PubSub.send(self, "dragon_hit", 12).send(self, "dragon_died")
				[/codeblock]
			</description>
		</method>
		<method name="start_trace">
			<return type="void" />
			<param index="0" name="capacity" type="int" default="1000" />
			<description>
				Drops the present trace, and records the latest [param capacity] events, up to 1,000,000, for [method get_trace].
				[codeblock]
				PubSub.start_trace(50)
				[/codeblock]
			</description>
		</method>
		<method name="stop_forwarding">
			<return type="void" />
			<param index="0" name="source" type="Variant" />
			<description>
				Undoes [method forward] for a [Signal], or for all signals of an [Object].
				[codeblock]
				PubSub.stop_forwarding(get_viewport().size_changed)
				[/codeblock]
			</description>
		</method>
		<method name="stop_trace">
			<return type="void" />
			<description>
				Stops recording. What was recorded stays.
				[codeblock]
				PubSub.stop_trace()
				print(PubSub.get_trace().size())
				[/codeblock]
			</description>
		</method>
		<method name="subscribe">
			<return type="int" />
			<param index="0" name="event_key" type="Variant" />
			<param index="1" name="listener" type="Variant" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>
				Calls [param listener] for each event with this key, until it is unsubscribed or its object is freed. Returns the subscription's id, or [code]0[/code] if it was refused. Repeating a subscription returns the existing id.
				The key [code]""[/code] hears every event. A [Signal] as the key hears that signal, through [method forward].
				A [Callable] gets the event's arguments, less the trailing ones that it does not take. An [Object] gets a call of its [code]event_published(event_key, payload)[/code].
				The [param options] are:
				- [code]priority[/code] ([int]): higher runs first. The default is [code]0[/code].
				- [code]once[/code] ([bool]): ends just before its first call.
				- [code]with_key[/code] ([bool]): a Callable gets [code](event_key, payload)[/code].
				- [code]owner[/code] ([Object]): ends when this is freed or queued for deletion. The default is the listener's object. A lambda that does not use [code]self[/code] has none, so give it one.
				- [code]from[/code] ([Object]): hears only what this object passes to [method send], and ends when it is freed.
				- [code]when[/code] ([Callable]): hears only while this returns [code]true[/code].
				[codeblock]
				PubSub.subscribe("level_ended", queue_free)
				PubSub.subscribe("hit", func(damage: int): print(damage), {owner = self, when = can_process})
				[/codeblock]
			</description>
		</method>
		<method name="subscribe_instant">
			<return type="int" />
			<param index="0" name="event_key" type="Variant" />
			<param index="1" name="listener" type="Variant" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>
				Like [method subscribe], for the questions of [method publish_instant], which have keys of their own. What the listener returns is its reply, so it must not await. An [Object] gets a call of its [code]instant_event_published(event_key, payload)[/code].
				[codeblock]
				PubSub.subscribe_instant("roll_call", get_name)
				[/codeblock]
			</description>
		</method>
		<method name="subscribe_pattern">
			<return type="int" />
			<param index="0" name="pattern" type="Variant" />
			<param index="1" name="listener" type="Variant" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>
				Like [method subscribe], for every text key that fits [param pattern]. In a pattern, [code]*[/code] is any run of characters and [code]|[/code] separates alternatives. Case matters, and an event is heard once however many alternatives fit.
				[codeblock]
				var report := func(key: String, _payload): print(key)
				PubSub.subscribe_pattern("*_died|boss_*", report, {with_key = true, owner = self})
				[/codeblock]
			</description>
		</method>
		<method name="unregister_service">
			<return type="bool" />
			<param index="0" name="service_id" type="Variant" />
			<description>
				Removes a service, and tells whether it was there.
				[codeblock]
				PubSub.unregister_service("spawner")
				[/codeblock]
			</description>
		</method>
		<method name="unsubscribe">
			<return type="int" />
			<param index="0" name="listener" type="Variant" />
			<param index="1" name="event_key" type="Variant" default="null" />
			<description>
				Removes subscriptions, and returns how many. [param listener] is an id; a [Callable], whose bound forms go with the plain one; or an [Object], which takes every subscription that it listens with or owns. [param event_key] limits this to one key, pattern or [Signal]. Receivers and instant subscriptions stay.
				[codeblock]
				var id := PubSub.subscribe("level_ended", queue_free)
				PubSub.unsubscribe(id)
				PubSub.unsubscribe(self, "level_ended")
				[/codeblock]
			</description>
		</method>
		<method name="unsubscribe_instant">
			<return type="int" />
			<param index="0" name="listener" type="Variant" />
			<param index="1" name="event_key" type="Variant" default="null" />
			<description>
				Like [method unsubscribe], for instant subscriptions.
				[codeblock]
				PubSub.unsubscribe_instant(get_name, "roll_call")
				[/codeblock]
			</description>
		</method>
		<method name="wait_for">
			<return type="Variant" />
			<param index="0" name="event_key" type="Variant" />
			<param index="1" name="timeout" type="float" default="0.0" />
			<param index="2" name="default" type="Variant" default="null" />
			<description>
				Await this for the payload of the next event with this key; kept values do not count. The result is [param default] after [param timeout] real seconds ([code]0[/code] for never), after [method clear], or once the bus is freed. With a [Signal] as the key, also once its object is freed.
				[codeblock]
				var answer: String = await PubSub.wait_for("dialog_answered", 10.0, "no")
				[/codeblock]
			</description>
		</method>
		<method name="wait_for_service">
			<return type="Variant" />
			<param index="0" name="service_id" type="Variant" />
			<param index="1" name="timeout" type="float" default="0.0" />
			<description>
				Await this for a service that may be registered later. If it is present, the script goes on at once. The result is [code]null[/code] after [param timeout] real seconds ([code]0[/code] for never), after [method clear], or once the bus is freed.
				[codeblock]
				var player: Node2D = await PubSub.wait_for_service("player")
				[/codeblock]
			</description>
		</method>
	</methods>
	<members>
		<member name="async_budget_usec" type="int" default="0">
			Above [code]0[/code], the bus calls [method process_for] with this budget in every frame, paused or not.
			[codeblock]
			PubSub.async_budget_usec = 2000
			[/codeblock]
		</member>
	</members>
</class>
