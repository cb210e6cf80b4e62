@tool
extends RefCounted
# Wakes the bodies that may rest on a collider that has changed. Jolt would leave them asleep in the
# air. It is done at the next physics frame, which is the only time when a space can always be read.

const MARGIN := 0.1  # metres

var _world: KerfWorld3D
var _boxes: Dictionary[int, AABB] = {}  # by chunk, in the world's own frame


func _init(world: KerfWorld3D) -> void:
	_world = world


func add(chunk: int, box: AABB) -> void:
	if Engine.is_editor_hint() or not _world.is_inside_tree():
		return
	if _boxes.is_empty():
		_world.get_tree().physics_frame.connect(_wake_all, CONNECT_ONE_SHOT)
	_boxes[chunk] = _boxes[chunk].merge(box) if chunk in _boxes else box


func _wake_all() -> void:
	if _world.is_inside_tree() and _world._has_usable_transform():
		for box: AABB in _boxes.values():
			_wake((_world.global_transform * box).grow(MARGIN))
	_boxes.clear()


# One static mesh can fill a query's results with its triangles, so it asks until nothing is new.
func _wake(box: AABB) -> void:
	var shape := BoxShape3D.new()
	shape.size = box.size
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = shape
	query.transform = Transform3D(Basis.IDENTITY, box.get_center())
	var space := _world.get_world_3d().direct_space_state
	var seen: Dictionary[RID, bool] = {}
	var hits := space.intersect_shape(query)
	while hits:
		for hit in hits:
			var body: RID = hit["rid"]
			if body not in seen and _can_sleep(body, hit["collider"]):
				PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_SLEEPING, false)
			seen[body] = true
		query.exclude = seen.keys()
		hits = space.intersect_shape(query)


static func _can_sleep(body: RID, collider: Variant) -> bool:
	if collider is SoftBody3D:  # which the server does not count among its bodies
		return false
	return PhysicsServer3D.body_get_mode(body) >= PhysicsServer3D.BODY_MODE_RIGID
