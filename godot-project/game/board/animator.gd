class_name Animator
extends Node2D
## A node whose tweens the turn waits for. The rules act at once; animators show what happened.

signal tween_finished

## How long a blow takes to land, and so how long its effects are held back.
const IMPACT_DELAY := 0.16

var _running_tweens := 0


func _ready() -> void:
	PubSub.subscribe(GameEvent.FINISH_ANIMATIONS, _on_finish_animations)


func start_animation() -> Tween:
	var tween := create_tween()
	tween.finished.connect(_on_tween_finished)
	_running_tweens += 1
	return tween


func _on_tween_finished() -> void:
	_running_tweens -= 1
	tween_finished.emit()


func _on_finish_animations() -> void:
	while _running_tweens > 0:
		await tween_finished
