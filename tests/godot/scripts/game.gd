extends "case.gd"
# Cuts, collision, severed parts, queries and saved damage.


func make_wall(properties := {}) -> KerfWorld3D:
	var world := make_world(properties.merged({"use_collision": true}))
	add_box(world, Vector3(6, 3, 0.5)).material = StandardMaterial3D.new()
	world.flush()
	return world


# A slab whose top is at 0, and a column on it that is 3 m high.
func make_column() -> KerfWorld3D:
	var world := make_world({"use_collision": true})
	add_box(world, Vector3(20, 1, 20), Vector3(0, -0.5, 0))
	add_box(world, Vector3(1, 3, 1), Vector3(0, 1.5, 0)).material = StandardMaterial3D.new()
	world.flush()
	return world


func test_a_physics_ray_passes_through_a_fresh_hole() -> void:
	var world := make_wall({"position": Vector3(10, 0, 0), "rotation": Vector3(0, PI / 2.0, 0)})
	await wait()
	check_equal(physics_ray(Vector3(5, 0, 1), Vector3(15, 0, 1)).get("collider"), world)
	check(world.cut(SphereShape3D.new(), placed(Vector3(10, 0, 1))))
	await world.updated
	check_equal(physics_ray(Vector3(5, 0, 1), Vector3(15, 0, 1)), {})
	check_equal(physics_ray(Vector3(5, 0, -1), Vector3(15, 0, -1)).get("collider"), world)
	world.position.y = 20.0
	await wait()
	check_equal(physics_ray(Vector3(5, 20, -1), Vector3(15, 20, -1)).get("collider"), world)
	world.use_collision = false
	world.flush()
	check_equal(physics_ray(Vector3(5, 20, -1), Vector3(15, 20, -1)), {})


func test_a_severed_part_falls_and_comes_to_rest() -> void:
	var world := make_column()
	var parts: Array[RigidBody3D] = []
	world.part_severed.connect(parts.append)
	world.cut(box_shape(Vector3(2, 1, 2)), placed(Vector3(0, 1.5, 0)))
	check_volume(world, 401.0)
	check_equal(parts.size(), 1)
	check_near(parts[0].mass, 1000.0, 1.0)
	check_near(parts[0].position.y, 2.5)
	check_near(drawn_volume(parts[0]), 1.0)
	check_equal(list_materials(parts[0]), [(world.get_child(1) as KerfBox3D).material])
	await wait(240)
	check_near(parts[0].global_position.y, 1.5, 0.05)
	check(parts[0].sleeping)


func test_a_sleeping_body_falls_when_its_floor_is_cut() -> void:
	var world := make_world({"use_collision": true})
	add_box(world, Vector3(20, 1, 20), Vector3(0, -0.5, 0))
	world.flush()
	var crate := make(RigidBody3D, {"position": Vector3(0, 0.5, 0)}) as RigidBody3D
	make(CollisionShape3D, {"shape": BoxShape3D.new()}, crate)
	await wait(120)
	check(crate.sleeping)
	world.cut(box_shape(Vector3(3, 3, 3)), Transform3D.IDENTITY)
	await wait(90)
	check(crate.position.y < -1.0)


func test_a_handler_may_take_or_free_a_part_and_the_anchor_stays() -> void:
	var world := make_column()
	world.anchor = add_box(world, Vector3.ONE, Vector3(0, 3.5, 0))
	world.part_severed.connect(add_child)
	world.cut(box_shape(Vector3(2, 1, 2)), placed(Vector3(0, 0.5, 0)))
	check_volume(world, 3.0)
	check(get_child(-1) is RigidBody3D)
	world.part_severed.disconnect(add_child)
	world.part_severed.connect(func(body: Node) -> void: body.free())
	world.cut(box_shape(Vector3(2, 0.5, 2)), placed(Vector3(0, 2.25, 0)))
	check_volume(world, 1.5)
	await wait()
	check_equal(world.get_child_count(), 3)


func test_an_open_prop_is_cut() -> void:
	var tube := CylinderMesh.new()
	tube.cap_top = false
	tube.material = StandardMaterial3D.new()
	var world := make_world({"use_collision": true})
	make(KerfMesh3D, {"mesh": tube}, world)
	world.flush()
	check_near(world.get_volume(), PI / 2.0, 0.01)
	check(not world.cast_ray(Vector3(0, 0, 2), Vector3(0, 0, -2)).is_empty())
	world.cut(box_shape(Vector3(0.2, 0.2, 3)), Transform3D.IDENTITY)
	world.flush()
	check_near(world.get_volume(), PI / 2.0 - 0.04, 0.01)
	check_equal(world.cast_ray(Vector3(0, 0, 2), Vector3(0, 0, -2)), {})
	check_equal(list_materials(world), [tube.material])


func test_each_kind_of_cutter() -> void:
	var hull := ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var node := make(KerfCylinder3D)
	var cutters: Array[Object] = [
		BoxShape3D.new(), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new(), hull,
		SphereMesh.new(), node,
	]
	for cutter in cutters:
		var world := make_wall()
		var inside := StandardMaterial3D.new()
		check(world.cut(cutter, Transform3D.IDENTITY, inside))
		world.flush()
		check_equal(world.cast_ray(Vector3(0, 0, 2), Vector3(0, 0, -2)), {})
		check_equal(world.cast_ray(Vector3.ZERO, Vector3(2, 0, 0)).get("material"), inside)
		world.free()


func test_a_bad_cut_warns() -> void:
	var world := make_wall({"name": "Wall"})
	for cutter: Object in [null, self, WorldBoundaryShape3D.new(), ArrayMesh.new(), make(KerfMesh3D)]:
		check(not world.cut(cutter, Transform3D.IDENTITY))
		check_warned(["Wall", "could not be cut"])
	check(not world.cut(BoxShape3D.new(), placed(Vector3(NAN, 0, 0))))
	check_warned(["Wall", "not finite"])
	check_volume(world, 9.0)


func test_rays_and_sweeps() -> void:
	var world := make_wall({"position": Vector3(0, 0, -5)})
	check_near(world.cast_ray(Vector3.ZERO, Vector3(0, 0, -10))["fraction"], 0.475)
	check_near(world.sweep(SphereShape3D.new(), Transform3D.IDENTITY, Vector3(0, 0, -10))["fraction"], 0.425)
	check_near(world.sweep(box_shape(Vector3(1, 1, 2)), Transform3D.IDENTITY, Vector3(0, 0, -10))["fraction"], 0.375)
	var lying := Transform3D(Basis(Vector3.RIGHT, PI / 2.0))
	check_near(world.sweep(CapsuleShape3D.new(), lying, Vector3(0, 0, -10))["fraction"], 0.375)
	check_near(world.sweep(CapsuleShape3D.new(), placed(Vector3(0, 10, -5)), Vector3(0, -10, 0))["fraction"], 0.75)
	check(world.contains_point(Vector3(0, 0, -5)))
	check(not world.contains_point(Vector3.ZERO))


func test_damage_is_saved_and_restored() -> void:
	var world := make_column()
	world.cut(box_shape(Vector3(2, 1, 2)), placed(Vector3(0, 1.5, 0)))
	world.cut(PrismMesh.new(), placed(Vector3(4, -0.2, 0)), load("res://textures/metal.tres"))
	var bytes := world.save_damage()
	var volume := world.get_volume()
	check(volume < 400.9)
	var again := make_column()
	again.cut(SphereShape3D.new(), placed(Vector3(-4, 0, 0)))
	check(again.restore_damage(bytes))
	check_volume(again, volume)
	check_equal(again.cast_ray(Vector3(0, 2, 0), Vector3.ZERO)["material"], (again.get_child(1) as KerfBox3D).material)
	check_equal(again.cast_ray(Vector3(4, 2, 0), Vector3(4, -2, 0))["material"], load("res://textures/metal.tres"))
	check_equal(again.save_damage().size(), bytes.size())
	for size: int in [1, 20, 30, bytes.size() - 1]:
		check(not again.restore_damage(bytes.slice(0, size)))
		check_warned(["damage"])
	check_volume(again, volume)
	again.clear_damage()
	check_volume(again, 403.0)


func test_baking() -> void:
	var world := make_wall()
	world.cut(SphereShape3D.new(), Transform3D.IDENTITY)
	var baked := world.bake(0.1)
	var volume := world.get_volume()
	world.free()
	add_child(baked)
	check_near(drawn_volume(baked), volume)
	check(list_meshes(baked)[0].surface_get_arrays(0)[Mesh.ARRAY_TEX_UV2] != null)
	await wait()
	check_equal(physics_ray(Vector3(0, 0, 2), Vector3(0, 0, -2)), {})
	check_equal(physics_ray(Vector3(2, 0, 2), Vector3(2, 0, -2)).get("collider"), baked)


func test_the_manuals_wall_is_cut_by_a_click() -> void:
	var wall := make(load("res://manual/wall.gd")) as KerfWorld3D
	add_box(wall, Vector3(6, 3, 0.3))
	wall.flush()
	make(Camera3D, {"position": Vector3(0, 0, 5)})
	var click := InputEventMouseButton.new()
	click.pressed = true
	click.position = get_viewport().get_visible_rect().get_center()
	wall.call(&"_unhandled_input", click)
	await wall.updated
	check_equal(wall.cast_ray(Vector3(0, 0, 5), Vector3(0, 0, -5)), {})


func test_a_stretched_world_takes_a_turned_cut() -> void:
	var world := make_world({"name": "Wide", "scale": Vector3(2, 1, 1), "rotation": Vector3(0, 0.5, 0)})
	add_box(world, Vector3(10, 10, 10))
	check(world.cut(BoxShape3D.new(), Transform3D.IDENTITY))
	check(world.cut(BoxMesh.new(), placed(Vector3(0, 3, 0))))
	check_volume(world, 999.0)
	check_equal(world.sweep(SphereShape3D.new(), placed(Vector3(0, 20, 0)), Vector3(0, -20, 0)), {})
	check_warned(["Wide", "stretched"])


func test_a_large_cut_before_the_first_frame_takes_the_nearest_material() -> void:
	var world := KerfWorld3D.new()
	var ground := add_box(world, Vector3(40, 4, 40), Vector3(0, -2, 0))
	ground.material = StandardMaterial3D.new()
	check(world.cut(box_shape(Vector3(12, 12, 12)), placed(Vector3(0, 5, 0))))
	add_child(world)
	check_equal(list_materials(world), [ground.material])
