extends "case.gd"
# maps/room.map, imported and live. These also run from an exported pack.

const ROOM := "res://maps/room.map"


func find_material(node: Node, material_name: String) -> BaseMaterial3D:
	for material in list_materials(node):
		if material.resource_name == material_name:
			return material
	return null


func check_room(level: Node3D, entities: Node3D) -> void:
	check_equal(find_material(level, "brick").albedo_texture, load("res://textures/brick.png"))
	check_equal(find_material(level, "*water").albedo_texture, load("res://textures/#water.png"))
	check(load("res://textures/metal.tres") in list_materials(level))
	check_equal(entities.get_node(^"World").get_meta(&"keys")["message"], "A room")
	var start: Node3D = entities.get_node(^"info_player_start_1")
	check_equal(start.position, Vector3(1, 0.75, -2))
	check(start.basis.is_equal_approx(Basis.IDENTITY), "angle 90 is Godot's forward")
	var light: OmniLight3D = entities.get_node(^"light_2/Light")
	check_equal(light.global_position, Vector3(0, 2, 0))
	var item: Node3D = entities.get_node(^"item_health_3")
	check_equal([item.get(&"amount"), item.get(&"label"), item.get(&"tint")], [25, "<a> b", Color.RED])
	check(item.scale.is_equal_approx(Vector3.ONE))
	check_equal(entities.get_node(^"trigger_once_5").get_class(), "Area3D")
	check_equal(entities.get_node(^"World/Liquid").get_class(), "Area3D")
	await wait()
	check_near(physics_ray(Vector3(0, 5, 0), Vector3(0, -5, 0))["position"].y, 0.0)
	check_equal(physics_ray(Vector3(2.5, 5, 1.5), Vector3(2.5, -5, 1.5))["collider"], entities.get_node(^"func_door_4"))


func test_an_imported_level() -> void:
	var level: Node3D = (load(ROOM) as PackedScene).instantiate()
	add_child(level)
	await check_room(level, level)
	check_near(drawn_volume(level.get_node(^"World/Solid")), 76.0)
	var bounds := Rect2()
	var door := list_meshes(level.get_node(^"func_door_4"))[0]
	for uv: Vector2 in door.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV]:
		bounds = bounds.expand(uv)
	check_near(bounds.end.x, 3.0)  # 96 units of an image that is 32 wide


func test_a_live_level_is_cut() -> void:
	var level := make(KerfLevel3D, {"file": ROOM, "use_collision": true}) as KerfLevel3D
	check_near(level.get_volume(), 76.0)
	await check_room(level, level.get_entities())
	check_equal(level.find_entities("light").size(), 1)
	level.cut(box_shape(Vector3(1, 4, 1)), Transform3D.IDENTITY)
	level.cut(PrismMesh.new(), placed(Vector3(2, -0.5, -2)))
	check_volume(level, 74.5)
	check_equal(physics_ray(Vector3(0, 5, 0), Vector3(0, -5, 0)), {})
	add_box(level, Vector3.ONE, Vector3(0, 5, 0))
	level.reload()
	check_volume(level, 75.5)
	check_equal(level.cast_ray(Vector3(0, -0.5, 0), Vector3(2, -0.5, 0))["material"], find_material(level, "brick"))
	level.unit_scale = 1.0 / 16.0
	check_volume(level, 76.0 * 8.0 + 1.0)
	check_near(drawn_volume(level) - drawn_volume(level.get_entities()), 76.0 * 8.0 + 1.0)


func test_a_broken_level_names_its_line_and_the_last_is_kept() -> void:
	var level := make(KerfLevel3D, {"name": "Arena", "file": ROOM}) as KerfLevel3D
	var file := FileAccess.open("user://broken.map", FileAccess.WRITE)
	file.store_string('{\n"classname" "worldspawn"\n{\n( 0 0 oops')
	file.close()
	level.file = "user://broken.map"
	check_volume(level, 76.0)
	check_warned(["Arena", "broken.map:4"])
	DirAccess.remove_absolute("user://broken.map")
	level.file = ""
	check_volume(level, 0.0)
	check_equal(list_meshes(level), [])


func test_a_saved_scene_opens_again() -> void:
	var level := make(KerfLevel3D, {"file": ROOM, "use_collision": true}) as KerfLevel3D
	var hole := add_box(level, Vector3(1, 4, 1), Vector3.ZERO, 2)
	hole.owner = level
	level.anchor = hole
	var scene := PackedScene.new()
	scene.pack(level)
	check_equal(scene.get_state().get_node_count(), 2)
	ResourceSaver.save(scene, "user://saved.tscn")
	level.free()
	level = (load("user://saved.tscn") as PackedScene).instantiate()
	DirAccess.remove_absolute("user://saved.tscn")
	add_child(level)
	check_near(level.get_volume(), 75.0)
	check_equal(level.anchor, level.get_child(0))
