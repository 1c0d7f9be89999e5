extends Animator
## Animates what one unit does. The [code]from[/code] option leaves out every other unit's events.

const STEP_SECONDS := 0.11
const LUNGE_PIXELS := 22.0
const FLASH := Color(3.0, 1.6, 1.6)

@onready var _unit: Unit = owner


func _ready() -> void:
	super()
	PubSub.subscribe(GameEvent.WALKED, _on_walked, {from = _unit})
	PubSub.subscribe(GameEvent.ATTACKED, _on_attacked, {from = _unit})
	PubSub.subscribe(GameEvent.WOUNDED, _on_wounded, {from = _unit})
	PubSub.subscribe(GameEvent.SUMMONED, _on_summoned, {from = _unit})


func _on_walked(path: Array) -> void:
	var tween := start_animation()
	for cell: Vector2i in path:
		tween.tween_property(_unit, "position", Grid.center_of(cell), STEP_SECONDS)


func _on_attacked(target: Unit) -> void:
	var lunge := _unit.position.direction_to(target.position) * LUNGE_PIXELS
	var tween := start_animation().set_trans(Tween.TRANS_QUAD)
	tween.tween_property(self, "position", lunge, IMPACT_DELAY).set_ease(Tween.EASE_IN)
	tween.tween_property(self, "position", Vector2.ZERO, 0.3).set_ease(Tween.EASE_OUT)


func _on_wounded() -> void:
	var tween := start_animation()
	tween.tween_interval(IMPACT_DELAY)
	tween.tween_property(self, "modulate", Color.WHITE, 0.3).from(FLASH)
	tween.parallel().tween_property(self, "scale", Vector2.ONE, 0.3).from(Vector2(1.25, 0.75))


func _on_summoned() -> void:
	scale = Vector2.ZERO
	var tween := start_animation().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	tween.tween_property(self, "scale", Vector2.ONE, 0.4).set_delay(IMPACT_DELAY)
