extends Node3D
# The base of the tests.


class Recorder:
	extends Logger

	var lines := PackedStringArray()

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String,
		_notify: bool, _type: int, _traces: Array[ScriptBacktrace]
	) -> void:
		# Jolt says this of itself, and waits, when a busy machine holds up its threads.
		if not (code + rationale).contains("job system exceeded"):
			lines.append(code + rationale)


var recorder: Recorder


func check(holds: bool, what := "") -> void:
	if not holds:
		push_error("check failed: " + what)


func check_equal(actual: Variant, expected: Variant) -> void:
	check(actual == expected, "%s is not %s" % [actual, expected])


func check_near(actual: float, expected: float, tolerance := 0.001, what := "") -> void:
	check(absf(actual - expected) <= tolerance, "%s %s is not %s" % [what, actual, expected])


# Takes the one warning that has all of these words.
func check_warned(words: Array[String]) -> void:
	for line in recorder.lines:
		if words.all(func(word: String) -> bool: return word in line):
			recorder.lines.erase(line)
			return
	check(false, "no warning has %s" % [words])


func make(kind: Object, properties := {}, parent: Node = null) -> Node3D:
	var node: Node3D = kind.call(&"new")
	for key: String in properties:
		node.set(key, properties[key])
	(parent if parent else self).add_child(node)
	return node


func make_world(properties := {}) -> KerfWorld3D:
	return make(KerfWorld3D, properties)


func add_box(parent: Node, size: Vector3, at := Vector3.ZERO, operation := 0) -> KerfBox3D:
	return make(KerfBox3D, {"size": size, "position": at, "operation": operation}, parent)


func check_volume(world: KerfWorld3D, expected: float) -> void:
	world.flush()
	check_near(world.get_volume(), expected)


func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func placed(at: Vector3) -> Transform3D:
	return Transform3D(Basis.IDENTITY, at)


func physics_ray(from: Vector3, to: Vector3) -> Dictionary:
	return get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


func wait(frames := 2) -> void:
	for frame in frames:
		await get_tree().physics_frame
	await get_tree().process_frame


func list_meshes(node: Node) -> Array[Mesh]:
	var meshes: Array[Mesh] = []
	if node is MeshInstance3D:
		meshes.append((node as MeshInstance3D).mesh)
	for child in node.get_children(true):
		meshes.append_array(list_meshes(child))
	return meshes


func list_materials(node: Node) -> Array[Material]:
	var materials: Array[Material] = []
	for mesh in list_meshes(node):
		for surface in mesh.get_surface_count():
			if mesh.surface_get_material(surface) not in materials:
				materials.append(mesh.surface_get_material(surface))
	return materials


# Of the triangles that the renderer has, whose front faces run clockwise.
func drawn_volume(node: Node) -> float:
	var volume := 0.0
	for mesh in list_meshes(node):
		volume += mesh_volume(mesh)
	return volume


func mesh_volume(mesh: Mesh) -> float:
	var volume := 0.0
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var indices: Array = Array(arrays[Mesh.ARRAY_INDEX]) if arrays[Mesh.ARRAY_INDEX] else range(points.size())
		for at in range(0, indices.size(), 3):
			volume -= points[indices[at]].dot(points[indices[at + 1]].cross(points[indices[at + 2]])) / 6.0
	return volume


# A slab with `side` squared holes through it.
func add_slab(world: KerfWorld3D, side: int) -> Array[KerfBox3D]:
	add_box(world, Vector3(side, 0.5, side), Vector3(side, 0, side) / 2.0)
	var holes: Array[KerfBox3D] = []
	for x in side:
		for z in side:
			holes.append(add_box(world, Vector3(0.5, 1, 0.5), Vector3(x + 0.5, 0, z + 0.5), 2))
	return holes
