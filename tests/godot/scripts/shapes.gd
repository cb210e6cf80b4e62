extends "case.gd"
# Each shape and operation against Godot's own CSG node, by way of the converter.

const Converter := preload("res://addons/kerf/editor/converter.gd")

const ELL: PackedVector2Array = [
	Vector2(0.2, 0), Vector2(1, 0), Vector2(1, 0.3), Vector2(0.5, 0.3), Vector2(0.5, 1), Vector2(0.2, 1)
]
const SMALL: PackedVector2Array = [Vector2(0, 0), Vector2(0.3, 0), Vector2(0.3, 0.2), Vector2(0, 0.3)]


func list_shapes() -> Array[Array]:
	var along := {"mode": 2, "path_node": ^"../../Path", "polygon": SMALL}
	return [
		[CSGBox3D, {}],
		[CSGBox3D, {"size": Vector3(0.4, 1.5, 2.5)}],
		[CSGCylinder3D, {}],
		[CSGCylinder3D, {"sides": 5, "radius": 0.8, "height": 0.7}],
		[CSGCylinder3D, {"cone": true, "sides": 7}],
		[CSGSphere3D, {}],
		[CSGSphere3D, {"radial_segments": 32, "rings": 16, "radius": 0.9}],
		[CSGSphere3D, {"radial_segments": 7, "rings": 5, "smooth_faces": false}],
		[CSGTorus3D, {}],
		[CSGTorus3D, {"inner_radius": 0.9, "outer_radius": 0.3, "sides": 7, "ring_sides": 5}],
		[CSGMesh3D, {"mesh": PrismMesh.new()}],
		[CSGPolygon3D, {}],
		[CSGPolygon3D, {"polygon": ELL, "depth": 0.6}],
		[CSGPolygon3D, {"polygon": ELL, "mode": 1}],
		[CSGPolygon3D, {"polygon": ELL, "mode": 1, "spin_degrees": 130.0, "spin_sides": 5}],
		[CSGPolygon3D, along],
		[CSGPolygon3D, along.merged({"path_local": true, "path_rotation": 0})],
		[CSGPolygon3D, along.merged({"path_rotation": 1, "path_rotation_accurate": true})],
		[CSGPolygon3D, along.merged({"path_interval_type": 1, "path_interval": 0.25})],
		[CSGPolygon3D, along.merged({"path_interval": 0.2, "path_simplify_angle": 15.0})],
		[CSGPolygon3D, along.merged({"path_node": ^"../../Loop", "path_joined": true}, true)],
	]


func add_path(path_name: String, points: Array[Vector3], is_closed: bool) -> Path3D:
	var curve := Curve3D.new()
	for index in points.size():
		var tangent := (points[(index + 1) % points.size()] - points[index - 1]) / 4.0
		tangent = tangent if is_closed else Vector3.FORWARD * 0.6
		curve.add_point(points[index], -tangent, tangent)
	curve.closed = is_closed
	return make(Path3D, {"name": path_name, "curve": curve, "position": Vector3(0.1, 0, 0.2)})


# Converts the tree, and compares the two meshes.
func check_agrees(csg: CSGShape3D, what: String) -> void:
	await wait(1)
	var mesh := csg.bake_static_mesh()
	var converter := Converter.new(csg)
	converter.apply()
	var world := converter.world
	var volume := mesh_volume(mesh)
	check(volume > 0.001, what)
	check_near(world.get_volume(), volume, 0.001 * maxf(volume, 1.0), what)
	check_near(drawn_volume(world), volume, 0.001 * maxf(volume, 1.0), what)
	check_near(world.get_aabb().position.distance_to(mesh.get_aabb().position), 0.0, 0.002, what)
	check_near(world.get_aabb().end.distance_to(mesh.get_aabb().end), 0.0, 0.002, what)
	world.free()


func test_every_shape_and_operation_agrees() -> void:
	add_path("Path", [Vector3.ZERO, Vector3(1, 0.4, -2), Vector3(0, 0.5, -4)], false)
	add_path("Loop", [Vector3.ZERO, Vector3(2, 0, -2), Vector3(4, 0.5, 0), Vector3(2, 0, 2)], true)
	var turned := Transform3D(Basis.from_euler(Vector3(0.3, 0.5, 0.2)), Vector3(0.1, -0.1, 0.3))
	for shape in list_shapes():
		var properties: Dictionary = shape[1]
		for operation in range(-1, 3):
			var csg := make(CSGCombiner3D) as CSGShape3D
			var node := make(shape[0], properties, csg)
			if operation >= 0:
				csg.move_child(make(CSGBox3D, {"size": Vector3(1.6, 1.2, 1.4)}, csg), 0)
				node.set(&"operation", operation)
				node.transform = turned.scaled_local(Vector3(1.1, 0.9, 1.0))
			await check_agrees(csg, "%s %s by %d:" % [node.get_class(), properties, operation])


func test_random_trees_agree() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for tree in 25:
		var nodes: Array[Node3D] = [make(CSGBox3D, {"size": Vector3.ONE * 2.5})]
		for count in 8:
			var kind: Variant = [CSGBox3D, CSGCylinder3D, CSGSphere3D, CSGTorus3D, CSGCombiner3D][random.randi() % 5]
			var parent := nodes[random.randi() % mini(nodes.size(), 3)]
			var spread := Vector3(random.randfn(), random.randfn(), random.randfn())
			var operation := 2 * (random.randi() % 2)
			nodes.append(make(kind, {"position": spread / 2.0, "rotation": spread, "operation": operation}, parent))
			nodes[-1].visible = random.randf() > 0.1
		await check_agrees(nodes[0] as CSGShape3D, "tree %d:" % tree)


func test_each_property_of_a_csg_node_has_its_default() -> void:
	var root := make(CSGCombiner3D) as CSGShape3D
	var pairs := {
		CSGBox3D: KerfBox3D, CSGCylinder3D: KerfCylinder3D, CSGSphere3D: KerfSphere3D,
		CSGTorus3D: KerfTorus3D, CSGMesh3D: KerfMesh3D, CSGPolygon3D: KerfPolygon3D,
	}
	for kind: Variant in pairs:
		var theirs := make(kind, {}, root)
		var ours := make(pairs[kind])
		for property in ClassDB.class_get_property_list(theirs.get_class(), true):
			var key: String = property["name"]
			check(key in ours, key)
			if key != "polygon" or theirs.get(key):
				check_equal(ours.get(key), theirs.get(key))


func test_converting_keeps_other_children_and_can_be_undone() -> void:
	var csg := make(CSGBox3D, {"name": "Wall", "use_collision": true, "collision_layer": 4}) as CSGShape3D
	var hole := make(CSGSphere3D, {"name": "Hole", "operation": 2}, csg)
	hole.add_to_group(&"holes")
	var lamp := make(OmniLight3D, {"name": "Lamp"}, hole)
	var converter := Converter.new(csg)
	for again in 2:
		converter.apply()
		check_equal(get_node(^"Wall/Hole/Lamp"), lamp)
		check(get_node(^"Wall/Hole").is_in_group(&"holes"))
		check_equal(converter.world.collision_layer, 4)
		check(converter.world.use_collision)
		check_near(drawn_volume(converter.world), converter.world.get_volume())
		converter.revert()
		check_equal(get_node(^"Wall"), csg)
		check_equal(lamp.get_parent(), hole)


func test_a_polygon_follows_its_path() -> void:
	var path := add_path("Path", [Vector3.ZERO, Vector3(0, 0, -4)], false)
	var world := make_world()
	make(KerfPolygon3D, {"mode": 2, "path_node": ^"../../Path"}, world)
	check_volume(world, 4.0)
	path.curve.set_point_position(1, Vector3(0, 0, -6))
	check_volume(world, 6.0)
	await wait()
	path.position.y = 10.0
	await wait()
	world.flush()
	check_near(world.get_aabb().position.y, 10.0)


func test_each_face_of_a_box_has_its_material() -> void:
	var world := make_world()
	var materials: Array[Material] = []
	for face in 6:
		materials.append(StandardMaterial3D.new())
	var box := make(KerfBox3D, {"face_materials": materials}, world)
	world.flush()
	var normals: Array[Vector3] = [Vector3.LEFT, Vector3.RIGHT, Vector3.DOWN, Vector3.UP, Vector3.FORWARD, Vector3.BACK]
	for face in 6:
		var hit := world.cast_ray(normals[face] * 2.0, Vector3.ZERO)
		check_equal(hit["material"], materials[face])
		check_equal(hit["brush"], box)
		check_equal(hit["normal"], normals[face])


func test_flipped_faces_are_drawn_inwards() -> void:
	var world := make_world()
	make(KerfBox3D, {"flip_faces": true}, world)
	world.flush()
	check_near(drawn_volume(world), -1.0)


func test_more_materials_than_a_mesh_has_surfaces() -> void:
	var world := make_world()
	for index in 300:
		var at := Vector3(index % 20, floorf(index / 20.0), 0) * 0.004 + Vector3.ONE * 0.02
		add_box(world, Vector3.ONE * 0.002, at).material = StandardMaterial3D.new()
	world.flush()
	check_equal(list_materials(world).size(), 300)
	var baked := world.bake()
	check_equal(list_materials(baked).size(), 300)
	baked.free()
