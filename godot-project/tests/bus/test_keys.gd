extends "res://tests/support/bus_case.gd"


func test_string_and_string_name_are_one_key_and_arrive_as_published():
	bus.subscribe("a", ear())
	bus.publish(&"a", 1)
	same(heard[0][0], &"a")
	bus.subscribe(&"é😀", note)
	bus.publish("é😀", 2)
	same(heard[1], 2)


func test_whole_floats_are_ints_and_bools_are_neither():
	bus.subscribe(1, note)
	bus.subscribe(0, note)
	for key in [1.0, true, 1.5, "1", -0.0, false]:
		bus.publish(key, str(key))
	expect_heard(["1.0", str(-0.0)])


func test_every_pair_of_keys_compares_as_godot_does():
	var values := [
		1,
		1.0,
		0.0,
		-0.0,
		true,
		null,
		"a",
		&"a",
		^"a",
		"",
		[],
		[1],
		[[1], 2],
		[[1, 2]],
		{},
		{a = 1, b = 2},
		{"b": 2, "a": 1},
		{a = 1.0, b = 2},
		{1: 1},
		{1.0: 1},
		Vector2.ONE,
		Vector2(1, 2),
		Vector2i.ONE,
		Vector3.ONE,
		Vector3i.ONE,
		Vector4.ONE,
		Vector4i.ONE,
		Rect2(1, 2, 3, 4),
		Rect2i(1, 2, 3, 4),
		Rect2(1, 2, 3, 5),
		Plane.PLANE_XY,
		Quaternion.IDENTITY,
		AABB(),
		Basis.FLIP_X,
		Basis.FLIP_Y,
		Transform2D.FLIP_X,
		Transform3D.FLIP_X,
		Transform3D.FLIP_X.translated(Vector3.UP),
		Projection.IDENTITY,
		Color.RED,
		Color.BLUE,
		RID(),
		self,
		bus,
		note,
		expect_heard,
		ready,
		tree_exited,
		PackedByteArray([1]),
		PackedByteArray([2]),
		PackedInt32Array([1]),
		PackedInt64Array([1]),
		PackedInt64Array([1 + (1 << 32)]),
		PackedFloat32Array([1]),
		PackedFloat64Array([1]),
		PackedStringArray(["a", "b"]),
		PackedStringArray(["ab"]),
		PackedColorArray([Color.RED]),
		PackedVector2Array([Vector2.ONE]),
		PackedVector3Array([Vector3.ONE]),
		PackedVector4Array([Vector4.ONE]),
	]
	for index in values.size():
		bus.subscribe([values[index]], ear(index).hear)
	for value in values:
		bus.publish([value])
		expect_heard(
			range(values.size()).filter(func(at): return [values[at]] == [value]), str(value)
		)


func test_a_container_counts_by_the_value_it_had():
	var key := [1]
	bus.subscribe(key, ear())
	bus.publish_async(key, "queued")
	key.append(2)
	bus.publish(key, "changed")
	bus.publish([1], "original")
	bus.process()
	expect_heard([[[1], "original"], [[1], "queued"]])


func test_an_object_key_is_kept_alive_only_by_a_queued_event():
	var key := RefCounted.new()
	var weak: WeakRef = weakref(key)
	bus.subscribe(key, note)
	bus.publish(RefCounted.new(), "another")
	bus.register_service(key, 1)
	bus.publish_sticky(key, "kept")
	bus.publish_async(key, "queued")
	key = null
	check(weak.get_ref())
	bus.process()
	expect_heard(["kept", "queued"])
	same(weak.get_ref(), null)
	same([bus.get_stats().services, bus.get_stats().sticky, count()], [0, 0, 0])


func test_the_empty_key_hears_everything_once_and_wildcards_are_literal():
	bus.subscribe("", ear())
	bus.subscribe("a*", ear("star"))
	bus.subscribe("a|b", ear("bar"))
	for key in ["ab", "a", 7, "", "a*"]:
		bus.publish(key)
	expect_heard([["ab", null], ["a", null], [7, null], ["", null], ["a*", null], "star"])


func test_bad_keys_are_errors_that_change_nothing():
	var cycle := []
	cycle.append(cycle)
	var wide := [0]
	for level in 40:
		wide = [wide, wide]
	var causes := [
		[null, "null"],
		[NAN, "NaN"],
		[Vector2(NAN, 0), "NaN"],
		[freed_node(), "freed"],
		[[freed_node()], "freed"],
		[cycle, "holds itself"],
		[wide, "smaller key"],
	]
	for cause in causes:
		same(bus.subscribe(cause[0], note), 0)
		expect_error(["subscribe", "event_key", cause[1]])
		bus.publish(cause[0])
		expect_error(["publish", cause[1]])
		bus.register_service(cause[0], 1)
		expect_error(["register_service", "service_id", cause[1]])
	bus.publish(ready)
	expect_error(["publish", "emit"])
	same(bus.get_stats().values(), [0, 0, 0, 0, 0, 0])
	cycle.clear()


func use_key_with(object: Object) -> WeakRef:
	var key := [{object: 1}, "hp"]
	bus.publish_sticky(key, 1)
	bus.register_service(key, 1)
	bus.subscribe(
		key, func(replayed, _value): note(replayed[0].keys()[0] != null), {with_key = true}
	)
	return weakref(object)


func use_key_with_new_object() -> WeakRef:
	return use_key_with(RefCounted.new())


func test_a_key_neither_keeps_nor_outlasts_the_objects_inside_it():
	same(use_key_with_new_object().get_ref(), null)
	use_key_with(Node.new()).get_ref().free()
	expect_heard([true, true])
	bus.subscribe("", note)
	expect_heard([])
	same(bus.get_stats().values().slice(0, 3), [1, 0, 0])
