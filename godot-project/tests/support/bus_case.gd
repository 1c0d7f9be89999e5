extends "res://tests/case.gd"
## A case with listeners that all write to `heard`.

const Ear := preload("res://tests/support/ear.gd")

var heard := []


## Notes its tag, or else what it is passed.
func ear(tag: Variant = null) -> Ear:
	return own(Ear.new(heard, tag))


func note(value):
	heard.append(value)


## Asserts what was heard since the last look.
func expect_heard(expected: Array, comment := ""):
	same(heard.duplicate(), expected, comment)
	heard.clear()


## Subscribes a lambda that holds the only reference to an object. That happens here, because a
## function's temporary values live as long as it runs.
func subscribe_capturing(key, options := {}) -> WeakRef:
	var captured := RefCounted.new()
	bus.subscribe(key, func(): return captured, options)
	return weakref(captured)


func freed_node() -> Variant:
	var node: Variant = Node.new()
	node.free()
	return node


func count() -> int:
	return bus.get_stats().subscriptions


func seconds(length: float):
	var end := Time.get_ticks_usec() + length * 1e6
	while Time.get_ticks_usec() < end:
		await frames()
	await frames()
