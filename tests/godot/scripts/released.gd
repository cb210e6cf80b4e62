extends "case.gd"
# What earlier releases stored.


func test_damage_of_version_1() -> void:
	var world := make_world()
	add_box(world, Vector3(20, 1, 20), Vector3(0, -0.5, 0))
	add_box(world, Vector3(1, 3, 1), Vector3(0, 1.5, 0))
	check(world.restore_damage(FileAccess.get_file_as_bytes("res://godot_damage.bin")))
	check_volume(world, 400.5)
	check_equal(world.cast_ray(Vector3(4, -0.5, 0), Vector3(4, -2, 0)), {})
	check_equal(world.cast_ray(Vector3(4, -0.5, 0), Vector3(9, -0.5, 0))["material"], load("res://textures/metal.tres"))
