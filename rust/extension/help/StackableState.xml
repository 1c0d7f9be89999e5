<?xml version="1.0" encoding="UTF-8" ?>
<class name="StackableState" inherits="Node">
	<brief_description>
		One state of a [PushdownAutomata].
	</brief_description>
	<description>
		Extend it, and override the hooks that you need. A hook may await; it is started and not waited for.
		Once pushed, a state is a child of its automaton and has that one's owner, so [code]%Name[/code] finds the nodes of the scene. Covered states get input too, so check [method is_active_state].
		[codeblock]
		extends StackableState

		func _unhandled_input(event: InputEvent) -&gt; void:
			if is_active_state() and event.is_action_pressed("ui_cancel"):
				get_viewport().set_input_as_handled()
				finish_state()
		[/codeblock]
	</description>
	<methods>
		<method name="finish_state">
			<return type="void" />
			<param index="0" name="result" type="Variant" default="null" />
			<description>
				Pops this state. If it is covered, that happens when it is on top again, and it is not reactivated. Only the first such call, or call of [method replace_state], counts.
				[codeblock]
				extends StackableState

				func on_state_pushed() -&gt; void:
					await get_tree().create_timer(1.0).timeout
					finish_state("rested")
				[/codeblock]
			</description>
		</method>
		<method name="is_active_state">
			<return type="bool" />
			<description>
				Tells whether this state is on top, and not being covered or popped.
				[codeblock]
				extends StackableState

				func on_state_pushed() -&gt; void:
					PubSub.subscribe("tile_clicked", finish_state, {when = is_active_state})
				[/codeblock]
			</description>
		</method>
		<method name="on_state_deactivated" qualifiers="virtual">
			<return type="void" />
			<description>
				Called before another state covers this one.
				[codeblock]
				extends StackableState

				func on_state_deactivated() -&gt; void:
					%Cursor.hide()
				[/codeblock]
			</description>
		</method>
		<method name="on_state_popped" qualifiers="virtual">
			<return type="void" />
			<description>
				Called before the state is removed and freed. It is not called when the state or the automaton is freed from outside.
				[codeblock]
				extends StackableState

				func on_state_popped() -&gt; void:
					get_tree().paused = false
				[/codeblock]
			</description>
		</method>
		<method name="on_state_pushed" qualifiers="virtual">
			<return type="void" />
			<description>
				Called when the state has become the top one and a child of the automaton.
				[codeblock]
				extends StackableState

				func on_state_pushed() -&gt; void:
					blackboard.moves_left = 2
				[/codeblock]
			</description>
		</method>
		<method name="on_state_reactivated" qualifiers="virtual">
			<return type="void" />
			<description>
				Called when this state is uncovered. [member PushdownAutomata.last_result] holds the result of the pop.
				[codeblock]
				extends StackableState

				func on_state_reactivated() -&gt; void:
					%Cursor.show()
				[/codeblock]
			</description>
		</method>
		<method name="on_state_restored" qualifiers="virtual">
			<return type="void" />
			<param index="0" name="data" type="Dictionary" />
			<description>
				Called by [method PushdownAutomata.restore_stack] in place of [method on_state_pushed], with what [method on_state_saved] returned.
				[codeblock]
				extends StackableState

				var moves_left := 2

				func on_state_restored(data: Dictionary) -&gt; void:
					moves_left = data.moves_left
				[/codeblock]
			</description>
		</method>
		<method name="on_state_saved" qualifiers="virtual">
			<return type="Dictionary" />
			<description>
				Returns what [method PushdownAutomata.save_stack] should keep of this state. Store ids or [NodePath]s in place of objects. This hook must not await.
				[codeblock]
				extends StackableState

				var moves_left := 2

				func on_state_saved() -&gt; Dictionary:
					return {moves_left = moves_left}
				[/codeblock]
			</description>
		</method>
		<method name="physics_process" qualifiers="virtual">
			<return type="void" />
			<param index="0" name="delta" type="float" />
			<description>
				Called in each tick, covered or not, from the bottom of the stack up and before [method tick_state].
				[codeblock]
				extends StackableState

				func physics_process(delta: float) -&gt; void:
					blackboard.play_time += delta
				[/codeblock]
			</description>
		</method>
		<method name="pop_state_from_stack">
			<return type="void" />
			<param index="0" name="result" type="Variant" default="null" />
			<description>
				Pops whichever state is on top. To end this very state, use [method finish_state].
				[codeblock]
				extends StackableState

				func tick_state(_delta: float) -&gt; void:
					if blackboard.is_done:
						pop_state_from_stack()
				[/codeblock]
			</description>
		</method>
		<method name="push_state_to_stack">
			<return type="void" />
			<param index="0" name="state" type="Variant" />
			<description>
				Calls [method PushdownAutomata.push_state_to_stack] on [member pda].
				[codeblock]
				extends StackableState

				func open_menu() -&gt; void:
					push_state_to_stack(load("res://states/menu.gd").new())
				[/codeblock]
			</description>
		</method>
		<method name="replace_state">
			<return type="void" />
			<param index="0" name="state" type="Variant" />
			<description>
				Pops this state when [method finish_state] would, and pushes [param state] in its place.
				[codeblock]
				extends StackableState

				func land() -&gt; void:
					replace_state(load("res://states/idle.gd").new())
				[/codeblock]
			</description>
		</method>
		<method name="tick_state" qualifiers="virtual">
			<return type="void" />
			<param index="0" name="delta" type="float" />
			<description>
				Called in each tick while this state is on top.
				[codeblock]
				extends StackableState

				func tick_state(delta: float) -&gt; void:
					owner.position.x += 100.0 * delta
				[/codeblock]
			</description>
		</method>
	</methods>
	<members>
		<member name="blackboard" type="Dictionary">
			The automaton's [member PushdownAutomata.blackboard]. Before the push it is empty and read-only.
			[codeblock]
			extends StackableState

			func on_state_pushed() -&gt; void:
				print(blackboard.get("selected_unit"))
			[/codeblock]
		</member>
		<member name="pda" type="PushdownAutomata">
			The automaton, or [code]null[/code] before the push. Read-only.
			[codeblock]
			extends StackableState

			func give_up() -&gt; void:
				pda.clear_stack()
			[/codeblock]
		</member>
	</members>
	<signals>
		<signal name="state_finished">
			<param index="0" name="result" type="Variant" />
			<description>
				Emitted when this state has been popped, in whatever way.
				[codeblock]
				extends StackableState

				func ask() -&gt; void:
					var dialog: StackableState = load("res://states/confirm.gd").new()
					dialog.state_finished.connect(func(answer): print(answer))
					push_state_to_stack(dialog)
				[/codeblock]
			</description>
		</signal>
	</signals>
</class>
