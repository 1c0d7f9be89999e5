class_name Piece
extends Node2D
## Anything that takes up a tile. Once queued for deletion, it stops answering by itself.

@export var title := ""
@export_multiline var description := ""

## Where the rules see the piece. Its position catches up as it is animated.
@onready var cell := Grid.cell_at(position)
@onready var sprite: Sprite2D = %Sprite


func _ready() -> void:
	PubSub.subscribe_instant(GameEvent.WHO_BLOCKS, _on_who_blocks)


func _on_who_blocks(asked_cell: Vector2i) -> Piece:
	return self if asked_cell == cell else null
