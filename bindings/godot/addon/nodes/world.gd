@tool
@icon("../icons/world.svg")
class_name KerfWorld3D
extends Node3D
## A solid that is made of the [KerfBrush3D] nodes below it, and that a game can cut.
##
## Each child is added to, subtracted from or intersected with all the children before it. An edit
## costs only what it touches. The work is spread over frames, within [member budget_ms], except
## that the first mesh is whole by the time the node is ready.
## [codeblock]
## var blast := SphereShape3D.new()
## blast.radius = 0.6
## $Wall.cut(blast, Transform3D(Basis.IDENTITY, hit_position))
## [/codeblock]

## A cut has severed a part, which has now left the mesh and the collider. [param body] has no
## parent, and its transform is global. If no handler adds it to a node or frees it, it becomes a
## top-level child of this world.
signal part_severed(body: RigidBody3D)

## The mesh and the collider now show every edit.
signal updated

const _Baking := preload("../internal/baking.gd")
const _Monitors := preload("../internal/monitors.gd")
const _Palette := preload("../internal/palette.gd")
const _Pipeline := preload("../internal/pipeline.gd")
const _Queries := preload("../internal/queries.gd")
const _Shape := preload("../internal/shape.gd")

const _EDITOR_BUDGET_MS := 8.0

## How long this world may work in one frame, in milliseconds. The editor allows at least 8.
@export_range(0.1, 16.0, 0.1, "or_greater", "suffix:ms") var budget_ms := 2.0

@export_group("Collision")
## Whether the solid is a static collider. A physics query gives this node as its collider.
@export var use_collision := false:
	set(value):
		if value != use_collision:
			use_collision = value
			_follow_collision()
## The physics layers that the solid and its severed parts are in.
@export_flags_3d_physics var collision_layer := 1:
	set(value):
		collision_layer = value
		_pipeline.chunks.copy_body_settings()
## The physics layers that the solid and its severed parts scan.
@export_flags_3d_physics var collision_mask := 1:
	set(value):
		collision_mask = value
		_pipeline.chunks.copy_body_settings()
## See [member CollisionObject3D.collision_priority].
@export var collision_priority := 1.0:
	set(value):
		collision_priority = value
		_pipeline.chunks.copy_body_settings()

@export_group("Severed Parts")
## Whether what a [method cut] severs leaves the solid, as a [RigidBody3D].
@export var drop_parts := true
## Whatever is still joined to this brush stays. If there is none, the largest part stays.
@export var anchor: KerfBrush3D
## The density of severed parts.
@export_range(1.0, 20000.0, 1.0, "or_greater", "suffix:kg/m³") var density := 1000.0

@export_group("Geometry")
## See [member GeometryInstance3D.material_override].
@export var material_override: Material:
	set(value):
		material_override = value
		_pipeline.chunks.copy_mesh_settings()
## See [member GeometryInstance3D.cast_shadow].
@export var cast_shadow := GeometryInstance3D.SHADOW_CASTING_SETTING_ON:
	set(value):
		cast_shadow = value
		_pipeline.chunks.copy_mesh_settings()
## See [member GeometryInstance3D.gi_mode].
@export var gi_mode := GeometryInstance3D.GI_MODE_STATIC:
	set(value):
		gi_mode = value
		_pipeline.chunks.copy_mesh_settings()
## See [member VisualInstance3D.layers].
@export_flags_3d_render var layers := 1:
	set(value):
		layers = value
		_pipeline.chunks.copy_mesh_settings()

var _is_scheduled := false
var _is_busy := false
var _is_dying := false
var _frame := -1
var _frame_time := 0  # microseconds of budgeted work in that frame
var _child_count := -1
var _pipeline := _Pipeline.new(self)


## The bytes that Kerf's library holds, for all worlds and models together.
static func get_memory_usage() -> int:
	return KerfSolid.new().get_bytes_of_all()


# A script that is attached to a node in the tree gets no notification of that.
func _init() -> void:
	if is_inside_tree():
		_notification(NOTIFICATION_ENTER_WORLD)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_WORLD:
			set_notify_transform(true)
			_pipeline.chunks.set_space(get_world_3d().space)
			_wake()
		NOTIFICATION_EXIT_WORLD:
			_pipeline.chunks.set_space(RID())
		NOTIFICATION_READY:
			flush()
		NOTIFICATION_TRANSFORM_CHANGED:
			_pipeline.chunks.copy_body_settings()
		NOTIFICATION_CHILD_ORDER_CHANGED:
			if _pipeline:  # which adds a child while it is being made
				_child_count = _note_order(self, _child_count)
		NOTIFICATION_PREDELETE:
			_is_dying = true


func _get_configuration_warnings() -> PackedStringArray:
	return _list_warnings()


## Finishes all pending work now, whatever the budget.
func flush() -> void:
	if not is_inside_tree():
		_pipeline.brushes.note_visibility_below(self)
	var was_busy := _is_busy
	_work(_Pipeline.NO_DEADLINE)
	_announce(self, was_busy)


## Whether there are edits that the mesh or the collider does not show yet.
func is_busy() -> bool:
	return _is_busy


## The volume of the mesh as it is now, in cubic metres, before this node's own scale.
func get_volume() -> float:
	return _pipeline.solid.get_volume()


## How many triangles are drawn.
func get_triangle_count() -> int:
	return _pipeline.chunks.get_triangle_count()


## Into how many chunks the mesh and the collider are split. An edit replaces only those that it
## changes.
func get_chunk_count() -> int:
	return _pipeline.chunks.get_count()


## The bounds of what is drawn, in this node's own frame.
func get_aabb() -> AABB:
	return _pipeline.chunks.get_bounds()


## Subtracts a shape at a global transform, after all the nodes. [param shape] is a convex
## [Shape3D], any [Mesh], or a [KerfPrimitive3D] whose own transform and children are ignored.
## [br][br]The new faces get [param material]. Failing that they get the shape's own, or else that
## of the nearest surface. If the cut cannot be made, this warns and returns [code]false[/code].
func cut(shape: Object, at: Transform3D, material: Material = null) -> bool:
	_prepare()
	var cutter := _Shape.of_fault("it is not a Shape3D, a Mesh or a KerfPrimitive3D")
	if shape is Shape3D:
		cutter = _Shape.of_collision_shape(shape as Shape3D)
	elif shape is Mesh:
		cutter = _Shape.of_mesh(shape as Mesh)
	var materials: Array[Material] = [null]
	materials.append_array(cutter.surface_materials)
	var smooth := cutter.smooth
	if shape is KerfPrimitive3D:
		var node := shape as KerfPrimitive3D
		cutter = node._get_shape()
		materials = node._list_materials()
		smooth = node._get_smoothing()
	var frame := _get_frame().affine_inverse() * at
	if material:
		materials = [material]
	elif null in materials:
		var nearest := _find_material_near(frame.origin)
		for index in materials.size():
			materials[index] = materials[index] if materials[index] else nearest
	var fault := _pipeline.cuts.add(cutter, frame, materials, smooth)
	return _finish_edit("a shape could not be cut out", fault)


## The cuts that have been made, with the loss of the parts that they severed. Those parts' bodies
## are not in it.
func save_damage() -> PackedByteArray:
	_prepare()
	if _pipeline.cuts.unsearched:
		flush()
	return _pipeline.cuts.save()


## Replaces all cuts with those from [method save_damage]. If the bytes are bad, this warns, changes
## nothing and returns [code]false[/code].
func restore_damage(bytes: PackedByteArray) -> bool:
	_prepare()
	if _pipeline.brushes.get_pending_count() > 0:
		flush()  # the cuts may have the materials of those nodes
	var fault := _pipeline.cuts.restore(bytes)
	if fault.is_empty():
		_pipeline.chunks.redo_all()  # the same numbers may now stand for other materials
	return _finish_edit("damage could not be restored", fault)


## Undoes all cuts.
func clear_damage() -> void:
	restore_damage([])


## The first surface between two global points, as the mesh is now. It needs no collider. The result
## is empty, or has [code]position[/code], [code]normal[/code], the [code]fraction[/code] of the
## way, the [code]material[/code], and the [code]brush[/code] node, which is null for a cut's face
## or a level's.
func cast_ray(from: Vector3, to: Vector3) -> Dictionary:
	return _check_query(_Queries.cast_ray(_pipeline.solid, _pipeline.palette, _get_frame(), from, to))


## Like [method cast_ray], for a [SphereShape3D], [CapsuleShape3D] or [BoxShape3D] that moves from
## a global transform. The position is where it touches.
func sweep(shape: Shape3D, from: Transform3D, motion: Vector3) -> Dictionary:
	if not _Queries.can_sweep(shape):
		_warn("only a sphere, a capsule or a box can be swept")
		return {}
	if shape is not BoxShape3D and not (_get_frame().basis.inverse() * from.basis).is_conformal():
		_warn("a sphere or a capsule cannot be swept where it or the world is stretched")
		return {}
	var palette := _pipeline.palette
	return _check_query(_Queries.sweep(_pipeline.solid, palette, _get_frame(), shape, from, motion))


## Whether a global point is inside the solid.
func contains_point(point: Vector3) -> bool:
	return _pipeline.solid.contains(_get_frame().affine_inverse() * point)


## A copy that needs no Kerf: a [StaticBody3D] with a [MeshInstance3D] and a [CollisionShape3D].
## With a [param lightmap_texel_size] in metres, the mesh gets lightmap coordinates. Godot can make
## those only in the editor, and in games that the editor runs.
func bake(lightmap_texel_size := 0.0) -> StaticBody3D:
	flush()
	var read := _pipeline.solid.read_mesh(true)
	var body := StaticBody3D.new()
	body.name = "%sBaked" % name
	body.transform = transform
	body.collision_layer = collision_layer
	body.collision_mask = collision_mask
	body.collision_priority = collision_priority
	var meshes := _Baking.make_meshes(read, _pipeline.palette)
	_Baking.add_meshes(body, meshes, Transform3D.IDENTITY, lightmap_texel_size)
	for instance: MeshInstance3D in body.get_children():
		_pipeline.chunks.set_up_instance(instance)
	_Baking.add_shape(body, _Baking.make_concave_shape(read), Vector3.ZERO)
	return body


# KerfLevel3D loads its file here.
func _prepare() -> void:
	pass


func _follow_collision() -> void:
	_pipeline.chunks.redo_all()
	_wake()


func _list_warnings() -> PackedStringArray:
	if get_children().any(func(child: Node) -> bool: return child is KerfBrush3D):
		return []
	return ["Add a KerfBox3D or another shape as a child."]


func _warn(text: String) -> void:
	push_warning("Kerf: %s: %s" % [String(get_path()) if is_inside_tree() else String(name), text])


func _get_frame() -> Transform3D:
	return global_transform if is_inside_tree() else transform


func _has_usable_transform() -> bool:
	return _get_frame().is_finite() and _get_frame().basis.determinant() != 0.0


func _find_material_near(point: Vector3) -> Material:
	if get_triangle_count() == 0:
		flush()  # the kernel may not have been given the nodes yet
	var number := _pipeline.solid.nearest_material(point, INF)
	return _pipeline.palette.get_material(number) if number >= 0 else null


func _check_query(hit: Dictionary) -> Dictionary:
	var error := _pipeline.solid.take_error()
	if error:
		_warn("a query failed: " + error)
	return hit


func _finish_edit(failure: String, fault: String) -> bool:
	if fault:
		_warn("%s: %s" % [failure, fault])
		return false
	_pipeline.is_stale = true
	_wake()
	return true


func _note_change(brush: KerfBrush3D) -> void:
	_pipeline.brushes.note_change(brush)
	_wake()


func _note_visibility(brush: KerfBrush3D) -> void:
	if brush.visible != (_pipeline.brushes.get_id(brush) != 0):
		_note_change(brush)


func _note_removal(brush: Node) -> void:
	if not _is_dying:
		_pipeline.brushes.remove(brush)
		_pipeline.is_stale = true
		_wake()


# Godot gives the same notification when a child comes, goes or moves. Only a move leaves the count
# as it was. Returns the new count.
func _note_order(parent: Node, old_count: int) -> int:
	var count := parent.get_child_count(true)
	if (count == old_count or old_count < 0) and not _is_dying:
		_pipeline.brushes.note_order(parent)
		_wake()
	elif parent == self and count < 3 and Engine.is_editor_hint():
		update_configuration_warnings()
	return count


# The first step comes at the end of this frame, so that a small edit shows in it.
func _wake() -> void:
	_is_busy = true
	if not _is_scheduled and is_inside_tree():
		_is_scheduled = true
		_pipeline.step_world.call_deferred()


func _step() -> void:
	if _frame != Engine.get_process_frames():
		_frame = Engine.get_process_frames()
		_frame_time = 0
	var least := _EDITOR_BUDGET_MS if Engine.is_editor_hint() else 0.001
	var allowed := int(1000.0 * (budget_ms if budget_ms > least else least)) - _frame_time
	var was_busy := _is_busy
	if _is_busy and allowed > 0 and is_inside_tree():
		_frame_time += _work(Time.get_ticks_usec() + allowed)
	_is_scheduled = _is_busy and is_inside_tree()
	if _is_scheduled:
		get_tree().process_frame.connect(_pipeline.step_world, CONNECT_ONE_SHOT | CONNECT_DEFERRED)
	_announce(self, was_busy)


# Returns the microseconds that it took.
func _work(deadline: int) -> int:
	var start := Time.get_ticks_usec()
	_prepare()
	_is_busy = not _pipeline.work(deadline)
	var time := Time.get_ticks_usec() - start
	_Monitors.add_step(time)
	return time


# Emits the signals. It is static, and its callers' last act, because a handler may free the world.
static func _announce(world: KerfWorld3D, was_busy: bool) -> void:
	var world_id := world.get_instance_id()
	while is_instance_id_valid(world_id) and world._pipeline.fallen:
		var body := world._make_body(world._pipeline.fallen.pop_front() as Dictionary)
		if body:
			var body_id := body.get_instance_id()
			world.part_severed.emit(body)
			_Baking.adopt.call_deferred(body_id, world_id)  # after a handler's own deferred calls
	if is_instance_id_valid(world_id) and was_busy and not world._is_busy:
		world.updated.emit()


# Null for a part that is too thin for a physics engine, which just vanishes.
func _make_body(part: Dictionary) -> RigidBody3D:
	if not part["colliders"] or not _has_usable_transform():
		return null
	var body := _Baking.make_rigid_body(part, _pipeline.palette, _get_frame(), density)
	body.collision_layer = collision_layer
	body.collision_mask = collision_mask
	for child in body.get_children():
		if child is MeshInstance3D:
			_pipeline.chunks.set_up_instance(child as MeshInstance3D)
			(child as MeshInstance3D).gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	return body
