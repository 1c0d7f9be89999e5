<?xml version="1.0" encoding="UTF-8" ?>
<class name="PushdownAutomata" inherits="Node">
	<brief_description>
		A stack of states, of which the top one is active.
	</brief_description>
	<description>
		Each state is a [StackableState] node, made anew for each push and freed after its pop. A covered state keeps its variables, and goes on when it is uncovered.
		Changes that are asked for inside a hook or one of these signals wait until that call and the change in progress are over, and then run in order. Elsewhere they run at once. More than 1,000 changes that set each other off are an error, after which the stack still works.
		A state that is freed from outside leaves the stack. Freeing the automaton frees its states, without hooks or signals.
		[codeblock]
		var automaton: PushdownAutomata = $Automaton
		automaton.push_state_to_stack(load("res://states/idle.gd").new())
		[/codeblock]
	</description>
	<methods>
		<method name="clear_stack">
			<return type="void" />
			<description>
				Pops every state, top first, and reactivates none. Changes that are asked for meanwhile are dropped. The [member blackboard] stays.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.clear_stack()
				[/codeblock]
			</description>
		</method>
		<method name="get_active_state">
			<return type="StackableState" />
			<description>
				Returns the top state, or [code]null[/code].
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				print(automaton.get_active_state())
				[/codeblock]
			</description>
		</method>
		<method name="pop_state_from_stack">
			<return type="void" />
			<param index="0" name="result" type="Variant" default="null" />
			<description>
				Pops the top state, if there is one, and reactivates the next. [param result] goes to [member last_result] and the signals.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.pop_state_from_stack("cancelled")
				[/codeblock]
			</description>
		</method>
		<method name="push_state_to_stack">
			<return type="void" />
			<param index="0" name="state" type="Variant" />
			<description>
				Deactivates the top state, makes [param state] a child and calls its [method StackableState.on_state_pushed]. It must be a new [StackableState] without a parent.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.push_state_to_stack(load("res://states/menu.tscn").instantiate())
				[/codeblock]
			</description>
		</method>
		<method name="replace_state">
			<return type="void" />
			<param index="0" name="state" type="Variant" />
			<description>
				Pops the top state, if there is one, and pushes [param state], without reactivating the one beneath.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.replace_state(load("res://states/stunned.gd").new())
				[/codeblock]
			</description>
		</method>
		<method name="restore_stack">
			<return type="int" enum="Error" />
			<param index="0" name="data" type="Variant" />
			<description>
				Replaces the states and the [member blackboard] with those of [method save_stack]. The states get [method StackableState.on_state_restored], bottom first. All is checked before anything changes, and only states under [code]res://[/code] are made.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				var file := FileAccess.open("user://stack.save", FileAccess.READ)
				if file == null or automaton.restore_stack(file.get_var()) != OK:
					print("The save cannot be loaded.")
				[/codeblock]
			</description>
		</method>
		<method name="save_stack">
			<return type="Dictionary" />
			<description>
				Returns each state's path, data and pending ending, and a deep copy of the [member blackboard], in a form that [method @GlobalScope.var_to_bytes] and [method @GlobalScope.var_to_str] can store.
				It is an error, and returns [code]{}[/code], if the data holds an [Object], [Callable], [Signal], [RID], cycle or container that is typed for objects, or if a state has no file of its own or an [code]_init[/code] that needs arguments.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				var save := automaton.save_stack()
				if not save.is_empty():
					FileAccess.open("user://stack.save", FileAccess.WRITE).store_var(save)
				[/codeblock]
			</description>
		</method>
		<method name="tick">
			<return type="void" />
			<param index="0" name="delta" type="Variant" />
			<description>
				Calls [method StackableState.physics_process] on every state from the bottom up, then [method StackableState.tick_state] on the top one, paused or not, with [param delta] in seconds. For use with [constant TICK_MANUAL]. Calling it from a hook is an error.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.tick(get_physics_process_delta_time())
				[/codeblock]
			</description>
		</method>
	</methods>
	<members>
		<member name="blackboard" type="Dictionary" default="{}">
			Data that all states share. If you assign another Dictionary, they all see that one.
			[codeblock]
			var automaton: PushdownAutomata = $Automaton
			automaton.blackboard.turn = 1
			[/codeblock]
		</member>
		<member name="initial_state" type="Resource">
			A [Script] or [PackedScene] of a state. It is pushed once this node and its owner are ready, if the stack is empty then.
			[codeblock]
			var automaton := PushdownAutomata.new()
			automaton.initial_state = load("res://states/idle.gd")
			add_child(automaton)
			[/codeblock]
		</member>
		<member name="last_result" type="Variant" default="null">
			The result of the latest pop.
			[codeblock]
			extends StackableState

			func on_state_reactivated() -&gt; void:
				if pda.last_result == "quit":
					finish_state()
			[/codeblock]
		</member>
		<member name="state_stack" type="StackableState[]">
			A read-only copy of the stack, bottom first.
			[codeblock]
			var automaton: PushdownAutomata = $Automaton
			print(automaton.state_stack.size(), " states")
			[/codeblock]
		</member>
		<member name="tick_mode" type="int" enum="PushdownAutomata.TickMode" default="0">
			When the states are ticked. The automatic ticks skip each state whose [method Node.can_process] is false, so a menu with [constant Node.PROCESS_MODE_ALWAYS] ticks in a paused game.
			[codeblock]
			var automaton: PushdownAutomata = $Automaton
			automaton.tick_mode = PushdownAutomata.TICK_IDLE
			[/codeblock]
		</member>
	</members>
	<signals>
		<signal name="active_state_changed">
			<param index="0" name="state" type="StackableState" />
			<description>
				Emitted last, once per change. [param state] is [code]null[/code] when the stack has become empty.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.active_state_changed.connect(func(state): print("Now: ", state))
				[/codeblock]
			</description>
		</signal>
		<signal name="state_popped">
			<param index="0" name="state" type="StackableState" />
			<param index="1" name="result" type="Variant" />
			<description>
				Emitted for every pop, after [signal StackableState.state_finished] and before the next state is reactivated.
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.state_popped.connect(func(_state, result): print("Result: ", result))
				[/codeblock]
			</description>
		</signal>
		<signal name="state_pushed">
			<param index="0" name="state" type="StackableState" />
			<description>
				Emitted after [method StackableState.on_state_pushed] or [method StackableState.on_state_restored].
				[codeblock]
				var automaton: PushdownAutomata = $Automaton
				automaton.state_pushed.connect(func(state): print("Pushed ", state))
				[/codeblock]
			</description>
		</signal>
	</signals>
	<constants>
		<constant name="TICK_PHYSICS" value="0" enum="TickMode">
			Ticks in each physics frame.
		</constant>
		<constant name="TICK_IDLE" value="1" enum="TickMode">
			Ticks in each drawn frame.
		</constant>
		<constant name="TICK_MANUAL" value="2" enum="TickMode">
			Ticks only when [method tick] is called.
		</constant>
	</constants>
</class>
