class_name Board
## Finds pieces and paths. It keeps no list of pieces that could go stale: it asks the bus.

const DIRECTIONS: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]


## The piece that stands on [param cell], or null.
static func blocker_at(cell: Vector2i) -> Piece:
	for reply: Piece in PubSub.publish_instant(GameEvent.WHO_BLOCKS, cell):
		if reply:
			return reply
	return null


## The shortest path to each free cell within [param max_steps], nearest first. The path to
## [param start] itself is empty.
static func find_paths(start: Vector2i, max_steps: int) -> Dictionary[Vector2i, Array]:
	var paths: Dictionary[Vector2i, Array] = {start: []}
	var frontier: Array[Vector2i] = [start]
	while not frontier.is_empty():
		var cell: Vector2i = frontier.pop_front()
		if paths[cell].size() == max_steps:
			break
		for direction in DIRECTIONS:
			var next := cell + direction
			if Grid.BOUNDS.has_point(next) and next not in paths and not blocker_at(next):
				paths[next] = paths[cell] + [next]
				frontier.append(next)
	return paths
