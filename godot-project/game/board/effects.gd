extends Animator
## Bolts, floating text and fading ghosts, which must outlive the unit that they are about.

const NUMBER_OFFSET := Vector2(0, -14)
const SPEECH_OFFSET := Vector2(0, -46)

@export var bolt_texture: Texture2D


func _ready() -> void:
	super()
	PubSub.add_receiver(self, "", GameEvent.ATTACKED, _on_attacked)
	PubSub.add_receiver(self, "", GameEvent.HIT, _on_hit)
	PubSub.add_receiver(self, "", GameEvent.HEALED, _on_healed)
	PubSub.add_receiver(self, "", GameEvent.HIT_BLOCKED, _on_hit_blocked)
	PubSub.add_receiver(self, "", GameEvent.SPOKE, _on_spoke)
	PubSub.add_receiver(self, "", GameEvent.ANY_DEATH, _on_died)


func _on_attacked(broadcast: PubSubBroadcast) -> void:
	var attacker: Unit = broadcast.from
	var target: Unit = broadcast.data
	if attacker.reach == 1:
		return
	var bolt := Sprite2D.new()
	bolt.texture = bolt_texture
	bolt.position = attacker.position
	bolt.rotation = attacker.position.angle_to_point(target.position)
	add_child(bolt)

	var tween := start_animation()
	tween.tween_property(bolt, "position", target.position, IMPACT_DELAY)
	tween.finished.connect(bolt.queue_free)


## A hit that a shield has handled never gets here.
func _on_hit(broadcast: PubSubBroadcast) -> void:
	_float_text(broadcast.from, NUMBER_OFFSET, "-%d" % broadcast.data, Palette.GOLD, 26)


func _on_healed(broadcast: PubSubBroadcast) -> void:
	_float_text(broadcast.from, NUMBER_OFFSET, "+%d" % broadcast.data, Palette.GREEN, 26)


func _on_hit_blocked(broadcast: PubSubBroadcast) -> void:
	_float_text(broadcast.from, NUMBER_OFFSET, "Blocked", Palette.BLUE, 20)


func _on_spoke(broadcast: PubSubBroadcast) -> void:
	_float_text(broadcast.from, SPEECH_OFFSET, broadcast.data, Palette.PAPER, 16)


func _on_died(broadcast: PubSubBroadcast) -> void:
	var unit: Unit = broadcast.from
	var ghost: Sprite2D = unit.sprite.duplicate()
	add_child(ghost)
	ghost.global_position = unit.sprite.global_position

	var tween := start_animation().set_parallel()
	tween.tween_property(ghost, "modulate", Color(Palette.RED, 0.0), 0.4).set_delay(IMPACT_DELAY)
	tween.tween_property(ghost, "scale", ghost.scale * 1.5, 0.4).set_delay(IMPACT_DELAY)
	tween.finished.connect(ghost.queue_free)


func _float_text(piece: Piece, offset: Vector2, text: String, color: Color, size: int) -> void:
	var label := Label.new()
	label.text = text
	label.modulate.a = 0.0
	label.label_settings = LabelSettings.new()
	label.label_settings.font_size = size
	label.label_settings.font_color = color
	label.label_settings.outline_size = 8
	label.label_settings.outline_color = Palette.INK
	add_child(label)
	label.position = Grid.center_of(piece.cell) + offset - label.get_minimum_size() / 2.0

	# A plain tween: text lingers, and the turn need not wait for it.
	var tween := label.create_tween()
	tween.tween_property(label, "modulate:a", 1.0, 0.05).set_delay(IMPACT_DELAY)
	tween.tween_property(label, "position:y", label.position.y - 18.0, 0.8)
	tween.tween_property(label, "modulate:a", 0.0, 0.25)
	tween.finished.connect(label.queue_free)
