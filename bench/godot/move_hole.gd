extends SceneTree
# Moves one hole in a slab of many, with Kerf's nodes and with Godot's, and prints the median times
# from setting the position until the renderer and the physics server have the result.

const MOVES_OF_CSG := 5
const MOVES_OF_KERF := 201


func _initialize() -> void:
	await process_frame
	print("%-10s %12s %12s %8s %14s %8s" % ["collision", "CSG 1,024", "Kerf 1,024", "ratio", "Kerf 10,000", "growth"])
	for has_collision: bool in [false, true]:
		var theirs := await measure(CSGCombiner3D.new(), CSGBox3D, 32, has_collision)
		var ours := await measure(KerfWorld3D.new(), KerfBox3D, 32, has_collision)
		var larger := await measure(KerfWorld3D.new(), KerfBox3D, 100, has_collision)
		print("%-10s %9.1f ms %9.3f ms %8.0f %11.3f ms %8.2f" % [has_collision, theirs, ours, theirs / ours, larger, larger / ours])
	quit()


func measure(world: Node3D, box_class: Object, side: int, has_collision: bool) -> float:
	world.set(&"use_collision", has_collision)
	add_box(world, box_class, Vector3(side, 0.5, side), Vector3.ZERO, 0)
	for x in side:
		for z in side:
			add_box(world, box_class, Vector3(0.5, 1, 0.5), Vector3(x, 0, z) - Vector3(side - 1, 0, side - 1) / 2.0, 2)
	root.add_child(world)
	await process_frame
	await process_frame
	var times: Array[float] = []
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for move in MOVES_OF_KERF if world is KerfWorld3D else MOVES_OF_CSG:
		var hole: Node3D = world.get_child(1 + random.randi() % (side * side))
		var start := Time.get_ticks_usec()
		hole.position.x += 0.05
		if world is KerfWorld3D:
			(world as KerfWorld3D).flush()
		# A CSG node rebuilds in a deferred call, and this one runs straight after that.
		(func() -> void: times.append((Time.get_ticks_usec() - start) / 1000.0)).call_deferred()
		await process_frame
	world.free()
	times.sort()
	return times[times.size() >> 1]


func add_box(world: Node3D, box_class: Object, size: Vector3, at: Vector3, operation: int) -> void:
	var box: Node3D = box_class.call(&"new")
	box.set(&"size", size)
	box.set(&"operation", operation)
	box.position = at
	world.add_child(box)
