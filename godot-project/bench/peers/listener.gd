extends Node
## Counts its calls, as cheaply as a listener can.

signal pinged(value: int)

var calls := 0


func on_event(_value: Variant = null) -> void:
	calls += 1


func on_six(_a: int, _b: int, _c: int, _d: int, _e: int, _f: int) -> void:
	calls += 1


func on_none() -> void:
	calls += 1


func event_published(_key: Variant, _payload: Variant) -> void:
	calls += 1


func reply(value: int) -> int:
	calls += 1
	return value


func receive(broadcast: Variant) -> void:
	calls += broadcast.data


func lambda() -> Callable:
	return func(_value: int) -> void: calls += 1
