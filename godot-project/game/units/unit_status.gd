extends Node2D
## Shows a unit's health, shield and rage, and dims a hero that has acted.

const BAR := Rect2(-20, 23, 40, 4)
const AURA_RADIUS := 29.0
const SPENT_TINT := Color(0.55, 0.55, 0.65)

@onready var _unit: Unit = owner


func _ready() -> void:
	_unit.changed.connect(queue_redraw)


func _draw() -> void:
	var is_hero := _unit is Hero
	_unit.sprite.self_modulate = SPENT_TINT if is_hero and _unit.has_acted else Color.WHITE

	if _unit.is_shielded or _unit.is_enraged:
		var aura := Palette.BLUE if _unit.is_shielded else Palette.RED
		draw_circle(Vector2(0, -3), AURA_RADIUS, Color(aura, 0.15))
		draw_circle(Vector2(0, -3), AURA_RADIUS, aura, false, 1.5, true)

	var filled := BAR
	filled.size.x *= float(_unit.health) / _unit.max_health
	draw_rect(BAR.grow(2.0), Palette.INK)
	draw_rect(filled, Palette.GREEN if is_hero else Palette.RED)
