@tool
extends RefCounted
# Hands the chunks of a KerfSolid to the renderer and to the physics server.
#
# Changed chunks are made ready over as many frames as they need, and then all shown at once, so
# there is never a gap between an old chunk and a new one. Each has a body of its own, since both of
# Godot's physics engines go over all the shapes of a body when one changes.

const Baking := preload("baking.gd")
const Monitors := preload("monitors.gd")
const Palette := preload("palette.gd")
const Waking := preload("waking.gd")

# Fewer make an edit cheaper, and more make fewer draw calls.
const MOST_TRIANGLES := 768


class Chunk:
	var meshes: Array[ArrayMesh] = []
	var shape: ConcavePolygonShape3D
	var shape_bounds := AABB()
	var triangle_count := 0
	var instances: Array[MeshInstance3D] = []
	var body := RID()


var holder := Node3D.new()  # an internal child of the world, for the nodes that are not saved

var _world: KerfWorld3D
var _waking: Waking
var _shown: Dictionary[int, Chunk] = {}
var _ready: Dictionary[int, Chunk] = {}
var _wanted: Array[int] = []  # chunks to make again, though they have not changed
var _space := RID()
var _triangle_count := 0
var _id := get_instance_id()  # no method can be called while this is being deleted


func _init(world: KerfWorld3D) -> void:
	_world = world
	_waking = Waking.new(world)
	holder.name = "Generated"
	_world.add_child(holder, false, Node.INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		Monitors.remove_world(_id)
		for chunk: Chunk in _shown.values():
			if chunk.body.is_valid():
				PhysicsServer3D.free_rid(chunk.body)
		if is_instance_valid(holder) and holder.get_parent() == null:
			holder.free()
		elif is_instance_valid(holder):
			holder.queue_free()


func get_count() -> int:
	return _shown.size()


func get_triangle_count() -> int:
	return _triangle_count


func get_bounds() -> AABB:
	var boxes: Array[AABB] = []
	for chunk: Chunk in _shown.values():
		for mesh in chunk.meshes:
			boxes.append(mesh.get_aabb())
	var bounds := boxes[0] if boxes else AABB()
	for box in boxes:
		bounds = bounds.merge(box)
	return bounds


# For a change to the collider or to the materials, or for another solid.
func redo_all() -> void:
	_wanted = _shown.keys() + _ready.keys()


# False if the deadline came first. It makes at least one chunk.
func follow(solid: KerfSolid, palette: Palette, deadline: int) -> bool:
	while true:
		var index: int = solid.take_changed_chunk() if _wanted.is_empty() else _wanted.pop_back()
		if index < 0:
			break
		_ready[index] = _make(solid.read_chunk(index, _world.use_collision), palette)
		Monitors.chunks_made += 1
		if Time.get_ticks_usec() >= deadline:
			return false
	for index in _ready:
		_show(index, _ready[index])
	_ready.clear()
	return true


# An invalid space takes the bodies out.
func set_space(space: RID) -> void:
	_space = space
	if space.is_valid():
		Monitors.add_world(_id)
	else:
		Monitors.remove_world(_id)
	if space.is_valid() and holder.get_parent() == null:  # Node.replace_by drops internal children
		_world.add_child(holder, false, Node.INTERNAL_MODE_FRONT)
	copy_body_settings()


func copy_body_settings() -> void:
	for chunk: Chunk in _shown.values():
		if chunk.body.is_valid():
			_set_up_body(chunk.body)


func copy_mesh_settings() -> void:
	for chunk: Chunk in _shown.values():
		for instance in chunk.instances:
			set_up_instance(instance)


static func _make(read: Dictionary, palette: Palette) -> Chunk:
	var chunk := Chunk.new()
	chunk.meshes = Baking.make_meshes(read, palette)
	chunk.shape = Baking.make_concave_shape(read)
	chunk.shape_bounds = read.get("face_bounds", AABB())
	var index_count := 0
	for mesh in chunk.meshes:
		for surface in mesh.get_surface_count():
			index_count += mesh.surface_get_array_index_len(surface)
	@warning_ignore("integer_division")
	chunk.triangle_count = index_count / 3
	return chunk


func _show(index: int, chunk: Chunk) -> void:
	var old: Chunk = _shown.get(index)
	if old:
		chunk.instances = old.instances
		chunk.body = old.body
		_triangle_count -= old.triangle_count
		if old.shape:
			_waking.add(index, old.shape_bounds)
	_triangle_count += chunk.triangle_count
	_show_meshes(chunk)
	_show_shape(chunk)
	if chunk.meshes or chunk.shape:
		_shown[index] = chunk
	else:
		_shown.erase(index)


func _show_meshes(chunk: Chunk) -> void:
	while chunk.instances.size() > chunk.meshes.size():
		var spare: MeshInstance3D = chunk.instances.pop_back()
		spare.free()
	while chunk.instances.size() < chunk.meshes.size():
		chunk.instances.append(MeshInstance3D.new())
		set_up_instance(chunk.instances[-1])
		holder.add_child(chunk.instances[-1])
	for index in chunk.meshes.size():
		chunk.instances[index].mesh = chunk.meshes[index]


func _show_shape(chunk: Chunk) -> void:
	if chunk.body.is_valid() and chunk.shape:
		PhysicsServer3D.body_set_shape(chunk.body, 0, chunk.shape.get_rid())
	elif chunk.body.is_valid():
		PhysicsServer3D.free_rid(chunk.body)
		chunk.body = RID()
	elif chunk.shape:
		chunk.body = PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(chunk.body, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_attach_object_instance_id(chunk.body, _world.get_instance_id())
		PhysicsServer3D.body_add_shape(chunk.body, chunk.shape.get_rid())
		_set_up_body(chunk.body)


func set_up_instance(instance: MeshInstance3D) -> void:
	instance.material_override = _world.material_override
	instance.cast_shadow = _world.cast_shadow
	instance.gi_mode = _world.gi_mode
	instance.layers = _world.layers


func _set_up_body(body: RID) -> void:
	PhysicsServer3D.body_set_collision_layer(body, _world.collision_layer)
	PhysicsServer3D.body_set_collision_mask(body, _world.collision_mask)
	PhysicsServer3D.body_set_collision_priority(body, _world.collision_priority)
	if _space.is_valid() and _world._has_usable_transform():
		var frame := _world.global_transform
		PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, frame)
	if PhysicsServer3D.body_get_space(body) != _space:
		PhysicsServer3D.body_set_space(body, _space)
