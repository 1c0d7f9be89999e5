class_name BotInput
extends Node
## Presses keys and clicks through [Input], so the game cannot tell a bot from a player.


func press_key(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	await _press_and_release(event)


func click_control(control: Control) -> void:
	await _click(control.get_global_transform_with_canvas() * (control.size / 2.0))


func click_world(point: Vector2) -> void:
	await _click(get_viewport().canvas_transform * point)


func _click(viewport_point: Vector2) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = get_viewport().get_final_transform() * viewport_point
	Input.parse_input_event(motion)

	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = motion.position
	await _press_and_release(event)


func _press_and_release(event: InputEvent) -> void:
	for is_pressed: bool in [true, false]:
		var copy := event.duplicate()
		copy.set(&"pressed", is_pressed)
		Input.parse_input_event(copy)
		await get_tree().process_frame
	# Let the frame end, so that what the input has added or freed is laid out.
	await get_tree().process_frame
