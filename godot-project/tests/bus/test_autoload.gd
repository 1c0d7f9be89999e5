extends "res://tests/support/bus_case.gd"

const MONSTER_SPAWNER := 3


class Adventurer:
	extends Node
	var xp := 100

	func gain_xp(amount):
		xp += amount
		PubSub.publish("player_xp_gained", amount)


class Beast:
	extends Node
	var hit_points := 80

	func _init():
		PubSub.subscribe("player_xp_gained", self)

	func event_published(_event_key, payload):
		hit_points += payload


class Nest:
	extends Node
	var spawned_at := []

	func _init():
		PubSub.register_service(MONSTER_SPAWNER, self)


func test_monsters_grow_with_the_player_and_need_no_clean_up():
	var survivor: Beast = own(Beast.new())
	var slain: Beast = own(Beast.new())
	slain.queue_free()
	own(Adventurer.new()).gain_xp(20)
	same([survivor.hit_points, slain.hit_points], [100, 80])


func test_a_chest_finds_the_spawner():
	var nest: Nest = own(Nest.new())
	PubSub.get_service(MONSTER_SPAWNER).spawned_at.append(Vector2i(1, 2))
	same(nest.spawned_at, [Vector2i(1, 2)])


func test_buses_are_independent():
	PubSub.subscribe("k", note)
	bus.publish("k", 1)
	PubSub.publish("k", 2)
	expect_heard([2])


func test_only_the_documented_global_names_exist():
	var ours := Array(ClassDB.get_class_list()).filter(
		func(each): return ClassDB.class_get_api_type(each) == ClassDB.API_EXTENSION
	)
	var unprefixed := ours.filter(func(each): return not each.begins_with("PubSub"))
	same(unprefixed, ["PushdownAutomata", "StackableState"])
