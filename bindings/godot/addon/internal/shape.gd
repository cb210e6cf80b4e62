@tool
extends RefCounted
# A shape in the form that KerfSolid takes. It does not change once it has been handed out.

const Shape := preload("shape.gd")

# native/edits.c has the same.
enum Kind { GROUP, BOX, CYLINDER, CONE, SPHERE, HULL, MODEL }

const FLAT := -1.0
const MOST_SIDES := 65000

# A weak reference to the shape of each Mesh, by its instance id. Preparing a model takes long.
static var _of_meshes: Dictionary[int, WeakRef] = {}

var kind := Kind.GROUP
var values := PackedFloat64Array()
var smooth := 0.0  # degrees, or 0 for the kernel's choice, or FLAT
var fault := ""  # why it cannot be used

var model: KerfModel
var surfaces: Array[Array] = []  # the model's positions, normals, uvs and indices
var is_on_grid := false
var surface_materials: Array[Material] = []

var _mesh_id := 0
var _faces := PackedVector3Array()


static func of_fault(cause: String) -> Shape:
	var shape := Shape.new()
	shape.fault = cause
	return shape


static func of_values(of_kind: Kind, numbers: PackedFloat64Array) -> Shape:
	var shape := Shape.new()
	shape.kind = of_kind
	shape.values = numbers
	return shape


static func of_box(size: Vector3) -> Shape:
	if not (size.x > 0.0 and size.y > 0.0 and size.z > 0.0):
		return of_fault("its size must be more than 0 on every axis")
	return of_values(Kind.BOX, [size.x, size.y, size.z])


static func of_hull(points: PackedVector3Array) -> Shape:
	var numbers := PackedFloat64Array()
	for point in points:
		numbers.append_array([point.x, point.y, point.z])
	return of_values(Kind.HULL, numbers)


# The corners of a sphere that has `segments` meridians, the first towards +Z, and `rings` bands.
static func sphere_points(radius: float, segments: int, rings: int) -> PackedVector3Array:
	var points := PackedVector3Array([Vector3.UP * radius, Vector3.DOWN * radius])
	for ring in range(1, rings):
		var first := Vector3.UP.rotated(Vector3.RIGHT, PI * ring / rings) * radius
		for segment in segments:
			points.append(first.rotated(Vector3.UP, TAU * segment / segments))
	return points


static func of_surfaces(arrays: Array[Array], on_grid: bool) -> Shape:
	var shape := of_values(Kind.MODEL, [])
	shape.surfaces = arrays
	shape.is_on_grid = on_grid
	shape.model = KerfModel.new()
	for surface in arrays:
		shape.model.callv(&"add_surface", surface)
	shape.fault = shape.model.finish(on_grid)
	return shape


static func of_mesh(mesh: Mesh) -> Shape:
	var id := mesh.get_instance_id()
	var shape: Shape = _of_meshes[id].get_ref() if id in _of_meshes else null
	if shape != null:
		return shape
	var arrays: Array[Array] = []
	var materials: Array[Material] = []
	for index in mesh.get_surface_count():
		var surface := _read_triangles(mesh, index)
		if not surface.is_empty():
			arrays.append(surface)
			materials.append(mesh.surface_get_material(index))
	if arrays.is_empty():
		return of_fault("its mesh has no triangles")
	shape = of_surfaces(arrays, mesh is PrimitiveMesh)
	shape.surface_materials = materials
	shape._mesh_id = id
	_of_meshes[id] = weakref(shape)
	mesh.changed.connect(shape._forget_mesh, CONNECT_ONE_SHOT)
	return shape


static func of_collision_shape(shape: Shape3D) -> Shape:
	if shape is BoxShape3D:
		return of_box((shape as BoxShape3D).size)
	if shape is SphereShape3D:
		return of_values(Kind.SPHERE, [(shape as SphereShape3D).radius, 0.0, 12.0])
	if shape is CylinderShape3D:
		var cylinder := shape as CylinderShape3D
		return of_values(Kind.CYLINDER, [cylinder.radius, cylinder.height, 16.0])
	if shape is ConvexPolygonShape3D:
		return of_hull((shape as ConvexPolygonShape3D).points)
	if shape is CapsuleShape3D:
		return _of_capsule(shape as CapsuleShape3D)
	return of_fault("a %s has no convex volume" % shape.get_class())


# The triangles of the shape alone, with three corners for each.
func get_faces() -> PackedVector3Array:
	if _faces.is_empty():
		var solid := KerfSolid.new()
		solid.put(0, 0, 0, 0, kind, values, model, Transform3D.IDENTITY, [], FLAT, 0)
		solid.update(0, 1 << 30)
		_faces = solid.read_mesh(true)["faces"]
	return _faces


# For a basis that the kernel would refuse, since it has a shear.
func transformed(basis: Basis) -> Shape:
	var frame := Transform3D(basis)
	if model == null:
		return of_hull(frame * get_faces())
	var arrays: Array[Array] = []
	for surface in surfaces:
		var positions: PackedVector3Array = surface[0]
		var normals: PackedVector3Array = surface[1]
		var turned := Transform3D(basis.inverse().transposed()) * normals
		arrays.append([frame * positions, turned, surface[2], surface[3]])
	return of_surfaces(arrays, false)


static func _of_capsule(capsule: CapsuleShape3D) -> Shape:
	var rise := Vector3.UP * (capsule.height / 2.0 - capsule.radius)
	var points := PackedVector3Array()
	for point in sphere_points(capsule.radius, 12, 6):
		points.append_array([point + rise, point - rise])
	var shape := of_hull(points)
	shape.smooth = 45.0
	return shape


# Empty for a surface of points or lines.
static func _read_triangles(mesh: Mesh, index: int) -> Array:
	var primitive := Mesh.PRIMITIVE_TRIANGLES
	if mesh is ArrayMesh:
		primitive = (mesh as ArrayMesh).surface_get_primitive_type(index)
	var arrays := mesh.surface_get_arrays(index)
	if primitive < Mesh.PRIMITIVE_TRIANGLES or arrays.is_empty():
		return []
	if arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
		return []
	var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL] if arrays[Mesh.ARRAY_NORMAL] else []
	var uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV] if arrays[Mesh.ARRAY_TEX_UV] else []
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else []
	if primitive == Mesh.PRIMITIVE_TRIANGLE_STRIP:
		var strip := indices if indices else PackedInt32Array(range(positions.size()))
		indices = []
		for i in strip.size() - 2:
			indices.append_array([strip[i + i % 2], strip[i + 1 - i % 2], strip[i + 2]])
	return [positions, normals, uvs, indices]


func _forget_mesh() -> void:
	_of_meshes.erase(_mesh_id)
	_mesh_id = 0


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _mesh_id != 0:
		_of_meshes.erase(_mesh_id)
