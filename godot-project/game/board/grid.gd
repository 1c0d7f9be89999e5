class_name Grid
## The board's geometry.

const BOUNDS := Rect2i(0, 0, 10, 8)
const CELL_SIZE := 64.0


static func cell_at(point: Vector2) -> Vector2i:
	return Vector2i((point / CELL_SIZE).floor())


static func rect_of(cell: Vector2i) -> Rect2:
	return Rect2(cell * CELL_SIZE, Vector2.ONE * CELL_SIZE)


static func center_of(cell: Vector2i) -> Vector2:
	return rect_of(cell).get_center()


static func distance(from: Vector2i, to: Vector2i) -> int:
	return absi(from.x - to.x) + absi(from.y - to.y)
