@tool
extends RefCounted
# Turns what is read from a KerfSolid into Godot's plain meshes, shapes and nodes.

const Palette := preload("palette.gd")


# There is more than one only if there are more materials than a mesh can have surfaces.
static func make_meshes(read: Dictionary, palette: Palette) -> Array[ArrayMesh]:
	var meshes: Array[ArrayMesh] = []
	var numbers: Array = read["materials"]
	for index in numbers.size():
		var number: int = numbers[index]
		if not palette.is_drawn(number):
			continue
		if meshes.is_empty() or meshes[-1].get_surface_count() == RenderingServer.MAX_MESH_SURFACES:
			meshes.append(ArrayMesh.new())
		var arrays: Array = read["surfaces"][index]
		meshes[-1].add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		meshes[-1].surface_set_material(meshes[-1].get_surface_count() - 1, palette.get_material(number))
	return meshes


# Null if nothing collides.
static func make_concave_shape(read: Dictionary) -> ConcavePolygonShape3D:
	var faces: PackedVector3Array = read["faces"]
	if faces.is_empty():
		return null
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape


# With a `texel_size` in metres, the meshes get lightmap coordinates.
static func add_meshes(
	parent: Node3D, meshes: Array[ArrayMesh], frame: Transform3D, texel_size: float
) -> void:
	for mesh in meshes:
		if texel_size > 0.0 and mesh.lightmap_unwrap(frame, texel_size) != OK:
			push_warning("Kerf: Godot could not make lightmap coordinates for %s" % parent.name)
		var instance := MeshInstance3D.new()
		instance.name = "Mesh"
		instance.mesh = mesh
		instance.transform = frame
		parent.add_child(instance, true)


static func add_shape(body: CollisionObject3D, shape: Shape3D, offset: Vector3) -> void:
	if shape != null:
		var node := CollisionShape3D.new()
		node.name = "Shape%d" % body.get_child_count()
		node.shape = shape
		node.position = offset
		body.add_child(node)


static func add_convex_shapes(body: CollisionObject3D, pieces: Array, frame: Transform3D) -> void:
	for points: PackedVector3Array in pieces:
		var shape := ConvexPolygonShape3D.new()
		shape.points = frame * points
		add_shape(body, shape, Vector3.ZERO)


# `part` is one of those from KerfSolid.take_loose_parts, and `frame` is its world's. A physics
# body cannot be scaled, so the scale goes into its mesh and its shapes.
static func make_rigid_body(
	part: Dictionary, palette: Palette, frame: Transform3D, density: float
) -> RigidBody3D:
	var centre: Vector3 = part["centre"]
	var volume: float = part["volume"]
	var pieces: Array = part["colliders"]
	var turn := Basis(frame.basis.get_rotation_quaternion())
	var stretch := Transform3D(turn.inverse() * frame.basis)
	var body := RigidBody3D.new()
	body.name = "Part"
	body.transform = Transform3D(turn, frame * centre)
	body.mass = maxf(density * volume * absf(frame.basis.determinant()), 0.001)
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	add_meshes(body, make_meshes(part, palette), stretch, 0.0)
	add_convex_shapes(body, pieces, stretch)
	return body


# Makes `owner` the owner of all below `node` that has none, so that they are saved with it.
static func give_to(owner: Node, node: Node) -> void:
	if node != owner and node.owner == null:
		node.owner = owner
	for child in node.get_children():
		give_to(owner, child)


# Gives a body to a world, unless it has been freed or has found a parent. It is freed if the world
# has been.
static func adopt(body_id: int, world_id: int) -> void:
	var body := instance_from_id(body_id) as Node3D
	var world := instance_from_id(world_id) as Node
	if body == null or body.get_parent() != null:
		return
	if world == null:
		body.free()
		return
	body.top_level = true
	world.add_child(body)
