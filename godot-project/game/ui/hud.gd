extends CanvasLayer
## The hint, the XP bar and the buttons. It holds no reference to anything in the battle.

@onready var _hint: Label = %Hint
@onready var _level: Label = %Level
@onready var _xp_bar: ProgressBar = %XpBar
@onready var _end_turn_button: Button = %EndTurn


func _ready() -> void:
	PubSub.subscribe(GameEvent.HINT_CHANGED, _hint.set_text)
	PubSub.subscribe(GameEvent.PROGRESS_CHANGED, _on_progress_changed)
	PubSub.subscribe(GameEvent.TURN_CHANGED, _on_turn_changed)


func _on_progress_changed(progress: Dictionary) -> void:
	_level.text = "Level {level}  ·  {xp} / {xp_needed} XP".format(progress)
	_xp_bar.max_value = progress.xp_needed
	create_tween().set_pause_mode(Tween.TWEEN_PAUSE_PROCESS).tween_property(
		_xp_bar, "value", progress.xp, 0.3
	)


func _on_turn_changed(turn: Dictionary) -> void:
	_end_turn_button.disabled = turn.team != Unit.Team.HEROES


func _on_end_turn_pressed() -> void:
	PubSub.publish(GameEvent.END_TURN_REQUESTED)


func _on_menu_pressed() -> void:
	PubSub.publish(GameEvent.PAUSE_REQUESTED)
