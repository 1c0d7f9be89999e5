extends "res://tests/support/bus_case.gd"

const FIXTURES := "res://tests/fixtures/broker/"
const RULES := '{\n"TestMonster": {\n"on_hit": [\n{"expression": "mark(\'é\')"}\n]\n}\n}\n'

var broker: PubSubBroker
var path := "user://rules_%d.json" % OS.get_process_id()


func _ready():
	broker = bus.create_broker()
	broker.start()


func _exit_tree():
	DirAccess.remove_absolute(path)


func load_bytes(bytes: PackedByteArray) -> Error:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	return broker.load_rules(path)


func hit(type = TestMonster) -> Array:
	var monster: TestMonster = own(type.new())
	bus.send(monster, "on_hit", 9)
	return monster.marks


func test_a_format_1_file_opens_whole_and_loading_again_replaces_it():
	for repeat in 2:
		same(broker.load_rules(FIXTURES + ("format_1.json" if repeat else "./format_1.json")), OK)
		same(hit(), ["grunt", "niveau élevé", [1, 9]])
		same(hit(TestUndeadLord), [9])
	broker.clear()
	await frames(2)


func test_a_script_with_its_own_rule():
	broker.register("TestMonster", "on_hit", "mark(1)")
	for repeat in 2:
		same(broker.load_script(FIXTURES + "grunt.gd"), OK)
	same([hit(), hit(TestBoss)], [[1], ["grunt"]])
	check(broker.load_script(FIXTURES + "tally.gd") != OK)
	expect_error(["tally.gd", "BROKER_RULE"])


func test_files_as_people_save_them():
	var bom := PackedByteArray([0xEF, 0xBB, 0xBF])
	for bytes in [
		bom + RULES.to_utf8_buffer(),
		RULES.replace("\n", "\r\n").to_utf8_buffer(),
		RULES.replace("}\n]\n}", "},\n],\n},").to_utf8_buffer(),
		(
			RULES
			. replace('{"ex', '{"filter_field": "", "filter_value": "", "script_file": null, "ex')
			. to_utf8_buffer()
		),
		RULES.replace('"on_hit"', '"on_die": null, "on_flee": [], "on_hit"').to_utf8_buffer(),
	]:
		same(load_bytes(bytes), OK)
		same(hit(), ["é"])


func test_a_bad_file_names_the_place_and_leaves_the_former_rules():
	load_bytes(RULES.to_utf8_buffer())
	for row in [
		[RULES.replace('"on_hit":', '"on_hit"'), "line 3"],
		[RULES.replace("expression", "expresion"), "TestMonster.on_hit[0]: unknown field"],
		[RULES.replace("TestMonster", "Monstr"), "Monstr"],
		[RULES.replace("}\n]", '}, {"script_file": "gone"}\n]'), "on_hit[1]: there is no script"],
		[RULES.replace("}\n]", "}, {}\n]"), "either"],
		[RULES.replace("}\n]", ', "is_override": "yes"}\n]'), "is_override"],
		[RULES.replace("]\n", '],\n"on_hit": []'), 'line 6: "on_hit" is there twice'],
		[RULES.replace("[", "").replace("]", ""), "a list"],
		["[]", "Dictionary"],
		["", "line 1"],
		["[".repeat(100_000), "line 1"],
		[RULES + " ".repeat(4 << 20), "4 MiB"],
	]:
		check(load_bytes(row[0].to_utf8_buffer()) != OK)
		expect_error(["load_rules", path, row[1]])
	for bytes in [RULES.to_utf16_buffer(), PackedByteArray([0x22, 0xE9, 0x22])]:
		check(load_bytes(bytes) != OK)
		expect_error(["UTF-8"])
	same(broker.load_rules("res://missing.json"), ERR_FILE_NOT_FOUND)
	expect_error(["missing.json"])
	same(hit(), ["é"])


func test_mutated_files_load_whole_or_give_one_error():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var original := RULES.to_utf8_buffer()
	for repeat in 1500:
		load_bytes(original)
		var bytes := original.duplicate()
		for change in random.randi_range(1, 3):
			var from := original[random.randi() % original.size()]
			bytes[random.randi() % bytes.size()] = from if change % 2 == 0 else random.randi() % 256
		if load_bytes(bytes) == OK:
			same(take_errors(), [])
		else:
			expect_error([path])
			same(hit(), ["é"])


func test_a_script_may_be_named_by_its_uid():
	var uid := "uid://bmqciuc1qxifw"
	same(broker.load_script(uid), OK)
	broker.register("TestBoss", "on_hit", uid)
	var rules := {TestBoss = {on_hit = [{script_file = uid}]}}
	same(load_bytes(JSON.stringify(rules).to_utf8_buffer()), OK)
	same(hit(TestBoss), ["grunt", "grunt", "grunt"])


func test_a_file_is_the_same_however_its_path_is_spelt():
	for folder in [FIXTURES, FIXTURES.trim_prefix("res://"), FIXTURES + "../broker/"]:
		same(broker.load_script(folder + "grunt.gd"), OK)
	same(hit(TestBoss), ["grunt"])


func test_a_list_of_whole_numbers_matches_an_array_of_ints():
	var rule := {filter_field = "data.cells", filter_value = [1, 2], expression = "mark(1)"}
	load_bytes(JSON.stringify({TestMonster = {on_hit = [rule]}}).to_utf8_buffer())
	var monster: TestMonster = own(TestMonster.new())
	for cells in [[1, 2], [1, 3], [1]]:
		monster.data.cells = cells
		bus.send(monster, "on_hit")
	same(monster.marks, [1])
