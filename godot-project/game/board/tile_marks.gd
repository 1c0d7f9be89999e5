extends Node2D
## Tints the tiles that can be chosen now.

var _colors: Dictionary[Vector2i, Color] = {}


func _ready() -> void:
	PubSub.subscribe(GameEvent.TILES_MARKED, _on_tiles_marked)


func _draw() -> void:
	var style := StyleBoxFlat.new()
	style.set_corner_radius_all(6)
	style.set_border_width_all(2)
	for cell in _colors:
		style.bg_color = Color(_colors[cell], 0.25)
		style.border_color = Color(_colors[cell], 0.7)
		draw_style_box(style, Grid.rect_of(cell).grow(-3.0))


func _on_tiles_marked(cells: Array[Vector2i]) -> void:
	_colors.clear()
	for cell in cells:
		_colors[cell] = _color_for(Board.blocker_at(cell))
	queue_redraw()


func _color_for(piece: Piece) -> Color:
	if piece is Monster:
		return Palette.RED
	return Palette.GOLD if piece else Palette.BLUE
