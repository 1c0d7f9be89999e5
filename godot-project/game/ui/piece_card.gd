extends VBoxContainer
## Describes the piece under the cursor.

@onready var _portrait: TextureRect = $Portrait
@onready var _title: Label = $Title
@onready var _stats: Label = $Stats
@onready var _description: Label = $Description


func _ready() -> void:
	PubSub.subscribe(GameEvent.TILE_HOVERED, _refresh)
	# The marks change after every action, and so may the piece.
	PubSub.subscribe(GameEvent.TILES_MARKED, _refresh)


func _refresh() -> void:
	var piece := Board.blocker_at(PubSub.get_sticky(GameEvent.TILE_HOVERED))
	_portrait.texture = piece.sprite.texture if piece else null
	_title.text = piece.title if piece else ""
	_description.text = piece.description if piece else "Point at a piece to learn about it."

	var unit := piece as Unit
	_stats.visible = unit != null
	if unit:
		_stats.text = (
			"Health %d / %d\nStrength %d\nSpeed %d  ·  Reach %d"
			% [unit.health, unit.max_health, unit.strength, unit.speed, unit.reach]
		)
