@tool
extends Node2D
## Draws the tiles, in the editor too, so that pieces can be placed by eye.

const RIM := 8.0


func _draw() -> void:
	var style := StyleBoxFlat.new()
	style.bg_color = Palette.PANEL
	style.set_corner_radius_all(12)
	draw_style_box(style, Rect2(Vector2.ZERO, Grid.BOUNDS.size * Grid.CELL_SIZE).grow(RIM))

	style.set_corner_radius_all(6)
	for y in Grid.BOUNDS.size.y:
		for x in Grid.BOUNDS.size.x:
			style.bg_color = Palette.TILE_DARK if (x + y) % 2 else Palette.TILE_LIGHT
			draw_style_box(style, Grid.rect_of(Vector2i(x, y)).grow(-1.5))
