extends "case.gd"
# Edits to the nodes, their cost, and bad input.


func monitor(id: String) -> int:
	return Performance.get_custom_monitor("Kerf/" + id)


func test_each_kind_of_edit() -> void:
	var world := make_world()
	var wall := add_box(world, Vector3(4, 2, 1))
	var hole := add_box(world, Vector3(1, 1, 2), Vector3.ZERO, 2)
	check_volume(world, 7.0)
	hole.position.x = 2.0
	check_volume(world, 7.5)
	hole.hide()
	check_volume(world, 8.0)
	hole.show()
	world.move_child(hole, 0)
	check_volume(world, 8.0)
	hole.reparent(wall)
	check_volume(world, 7.5)
	wall.size.y = 3.0
	check_volume(world, 11.5)
	var other := make_world()
	wall.reparent(other)
	check_volume(world, 0.0)
	check_equal(world.get_triangle_count(), 0)
	check_volume(other, 11.5)
	hole.free()
	check_volume(other, 12.0)
	check_equal(other.get_triangle_count(), 12)


func test_a_world_outside_the_tree() -> void:
	var world := KerfWorld3D.new()
	add_box(world, Vector3(4, 2, 1))
	var hole := add_box(world, Vector3(1, 1, 2), Vector3.ZERO, 2)
	check_volume(world, 7.0)
	hole.position.x = 2.0
	check_volume(world, 7.5)
	hole.hide()
	check_volume(world, 8.0)
	world.free()


func test_random_edits_give_what_a_fresh_copy_does() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 2
	var world := make_world({"budget_ms": 0.05})
	for step in 1500:
		var nodes := world.find_children("", "KerfBrush3D", true, false)
		var parents: Array[Node] = [world, world, world]
		var parent: Node = (parents + nodes)[random.randi() % (nodes.size() + 3)]
		var node: KerfBrush3D = nodes[random.randi() % nodes.size()] if nodes else null
		var at := Vector3(random.randi() % 5, random.randi() % 5, random.randi() % 5) / 4.0
		match random.randi() % 10 if nodes.size() > 8 else 0:
			0, 1:
				make(KerfBox3D if step % 4 else KerfGroup3D, {"position": at, "operation": step % 3 & 2}, parent)
			2:
				node.free()
			3:
				node.visible = not node.visible
			4:
				node.position = at
			5:
				node.operation = random.randi() % 3
			6:
				if node != parent and not node.is_ancestor_of(parent):
					node.reparent(parent, false)
			_:
				node.get_parent().move_child(node, random.randi() % node.get_parent().get_child_count())
		if step % 7 == 0:
			await get_tree().process_frame
		if step % 20 == 0:
			var copy := world.duplicate() as KerfWorld3D
			add_child(copy)
			check_volume(world, copy.get_volume())
			check_near(drawn_volume(world), copy.get_volume())
			copy.free()


func test_a_small_edit_shows_in_its_own_frame_and_then_the_world_is_idle() -> void:
	var world := make_world({"budget_ms": 1000.0})
	add_box(world, Vector3.ONE)
	await get_tree().process_frame
	check_equal(world.get_triangle_count(), 12)
	var steps := monitor("Steps")
	await wait(10)
	check_equal(monitor("Steps"), steps)
	check(not world.is_busy())
	check(not world.is_processing() and not world.is_processing_internal())
	check(not get_tree().process_frame.is_connected(world._step))


func test_much_work_is_spread_over_frames() -> void:
	var world := make_world({"budget_ms": 0.001})
	add_slab(world, 5)
	await get_tree().process_frame
	check(world.is_busy())
	await world.updated
	check_near(drawn_volume(world), 25 * 0.5 * 0.75)


func test_an_edit_is_local() -> void:
	var world := make_world({"use_collision": true})
	var holes := add_slab(world, 32)
	world.flush()
	check(world.get_chunk_count() > 16)
	var hole := holes[500]
	var edits: Array[Callable] = [
		hole.translate.bind(Vector3(0.1, 0, 0)), hole.hide, hole.show, world.move_child.bind(hole, 2),
		world.move_child.bind(hole, 1000), hole.reparent.bind(holes[501]), hole.queue_free,
	]
	for edit in edits:
		var chunks := monitor("Chunks made")
		var patches := monitor("Patches rebuilt")
		edit.call()
		await wait(1)
		world.flush()
		check(monitor("Chunks made") - chunks <= 6, str(edit))
		check(monitor("Patches rebuilt") - patches <= 60, str(edit))


func test_nothing_leaks() -> void:
	await wait()
	await wait()  # from the second wait on, this call itself is two objects
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var bytes := KerfWorld3D.get_memory_usage()
	for cycle in 1000:
		var world := make_world({"use_collision": true})
		add_box(world, Vector3(1, 4, 1)).material = StandardMaterial3D.new()
		make(KerfMesh3D, {"mesh": PrismMesh.new(), "position": Vector3.DOWN * 2.0}, world)
		world.cut(box_shape(Vector3(2, 0.2, 2)), placed(Vector3.UP))
		world.flush()
		world.free()
	await wait()
	check_equal(Performance.get_monitor(Performance.OBJECT_COUNT), objects)
	check_equal(KerfWorld3D.get_memory_usage(), bytes)


func test_bad_input_warns_and_keeps_the_last_good_mesh() -> void:
	var world := make_world()
	var box := make(KerfBox3D, {"name": "Crate"}, world) as KerfBox3D
	var prop := make(KerfMesh3D, {"name": "Prop", "mesh": BoxMesh.new(), "position": Vector3.UP * 3.0}, world)
	var polygon := make(KerfPolygon3D, {"name": "Ramp", "position": Vector3.DOWN * 3.0}, world)
	check_volume(world, 3.0)
	var crossed := PackedVector2Array([Vector2.ZERO, Vector2.ONE, Vector2.DOWN, Vector2.RIGHT])
	var faults: Array[Array] = [
		[box, "position", Vector3(NAN, 0, 0), "not finite"],
		[box, "position", Vector3(1e9, 0, 0), ""],
		[box, "basis", Basis.from_scale(Vector3(1, 0, 1)), "scale is zero"],
		[box, "size", Vector3(1, -1, 1), "size"],
		[box, "size", Vector3(1, INF, 1), ""],
		[box, "operation", 7, "operation"],
		[prop, "mesh", ArrayMesh.new(), "no triangles"],
		[polygon, "polygon", crossed, "crosses itself"],
		[polygon, "depth", NAN, "depth"],
	]
	for fault in faults:
		var node: KerfBrush3D = fault[0]
		var key: String = fault[1]
		var good: Variant = node.get(key)
		node.set(key, fault[2])
		check_volume(world, 3.0)
		check_warned([String(node.name), fault[3] if fault[3] else "Kerf"])
		check("last good" in node._get_configuration_warnings()[0])
		node.set(key, good)
		check_volume(world, 3.0)
		check(node._get_configuration_warnings().is_empty())


func test_shapes_past_the_limits_are_refused() -> void:
	var world := make_world()
	make(KerfSphere3D, {"name": "Ball", "rings": 1 << 40}, world)
	make(KerfTorus3D, {"name": "Ring", "sides": 1 << 40}, world)
	make(KerfCylinder3D, {"name": "Post", "sides": 1 << 40}, world)
	check_volume(world, 0.0)
	for word: String in ["Ball", "Ring", "Post"]:
		check_warned([word])
	var parent: Node = world
	for depth in 100:
		parent = make(KerfGroup3D, {"name": "Nested"}, parent)
	world.flush()
	check_warned(["Nested"])


func test_the_library_survives_any_arguments() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var objects: Array[Object] = [KerfSolid.new(), KerfModel.new(), KerfLevelFile.new()]
	var samples := {
		TYPE_BOOL: [true, false],
		TYPE_INT: [0, 0, 0, 0, 1, 1, 2, 5, 6, -1, 1 << 32 | 1, 1 << 62],
		TYPE_FLOAT: [0.0, 1.0, NAN, -1.0],
		TYPE_STRING: ["", "res://nothing.map", ProjectSettings.globalize_path("res://maps/room.map")],
		TYPE_VECTOR3: [Vector3.ZERO, Vector3.ONE, Vector3(NAN, INF, 0)],
		TYPE_TRANSFORM3D: [Transform3D.IDENTITY, Transform3D.IDENTITY, placed(Vector3.INF)],
		TYPE_OBJECT: objects + [null],
		TYPE_ARRAY: [[], objects + [self, 1]],
	}
	for step in 20000:
		var object := objects[random.randi() % 3]
		var methods := ClassDB.class_get_method_list(object.get_class(), true)
		var method := methods[random.randi() % methods.size()]
		var arguments := []
		for argument: Dictionary in method["args"]:
			var type: int = argument["type"]
			var element: Variant = {TYPE_PACKED_VECTOR3_ARRAY: Vector3.ONE, TYPE_PACKED_VECTOR2_ARRAY: Vector2.ZERO}.get(type, 1)
			var choices: Array = samples.get(type, [type_convert([], type), type_convert([element, element, element], type)])
			arguments.append(choices[random.randi() % choices.size()])
		var method_name: StringName = method["name"]
		object.callv(method_name, arguments)
	var world := make_world()
	add_box(world, Vector3.ONE)
	check_volume(world, 1.0)


func test_scripts_can_be_attached_and_detached() -> void:
	var world := make_world()
	var box := add_box(world, Vector3.ONE)
	world.flush()
	for node: Node in [box, world]:
		var script := GDScript.new()
		script.source_code = "@tool\nextends %s\n" % (node.get_script() as GDScript).get_global_name()
		script.reload()
		node.set_script(script)
	box.size = Vector3(2, 1, 1)
	await wait()
	check_volume(world, 2.0)
	check_near(drawn_volume(world), 2.0)
	box.set_script(null)
	check_volume(world, 0.0)
	world.set_script(null)
	check(not Performance.has_custom_monitor(&"Kerf/Steps"))
