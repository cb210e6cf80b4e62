@tool
extends RefCounted
# The frames of a KerfPolygon3D along a curve. They lie where those of a CSGPolygon3D do.

const Loft := preload("loft.gd")


# A child of a path, which reshapes a polygon when the path moves, comes or goes.
class Watcher:
	extends Node3D

	var _polygon_id := 0
	var _seen := Transform3D.IDENTITY

	func _init(polygon: KerfPolygon3D, path: Path3D) -> void:
		_polygon_id = polygon.get_instance_id()
		_seen = path.global_transform if path.is_inside_tree() else Transform3D.IDENTITY
		set_notify_transform(true)
		_attach.call_deferred(path.get_instance_id())  # the path may be busy with its children

	func _notification(what: int) -> void:
		var has_moved := what == NOTIFICATION_TRANSFORM_CHANGED and global_transform != _seen
		if has_moved:
			_seen = global_transform
		var polygon := instance_from_id(_polygon_id) as KerfPolygon3D
		if polygon and (has_moved or what == NOTIFICATION_EXIT_TREE):
			polygon._reshape()

	func _attach(path_id: int) -> void:
		var path := instance_from_id(path_id) as Node
		var polygon := instance_from_id(_polygon_id) as KerfPolygon3D
		if path and polygon:
			path.add_child(self, false, Node.INTERNAL_MODE_FRONT)
		else:
			queue_free()


var _node: KerfPolygon3D
var _curve: Curve3D
var _base: Transform3D
var _spans := 0
var _stride := 0.0  # metres along the curve


func _init(node: KerfPolygon3D, curve: Curve3D, base: Transform3D) -> void:
	_node = node
	_curve = curve
	_base = base


# Returns what is wrong, or nothing.
func fill(loft: Loft) -> String:
	var length := _curve.get_baked_length()
	var stops := ceilf(_curve.point_count / _node.path_interval)
	if _node.path_interval_type == KerfPolygon3D.PathIntervalType.PATH_INTERVAL_DISTANCE:
		stops = maxf(ceilf(length / _node.path_interval), 1.0) + 1.0
	if not (length > 0.0 and stops >= 2.0 and stops <= Loft.MOST_QUADS):
		return "its path needs a length, and from 1 to a million steps"
	loft.is_closed = _node.path_joined
	_spans = int(stops) if loft.is_closed else int(stops) - 1
	_stride = length / (stops - 1.0)
	var repeats := length / _node.path_u_distance if _node.path_u_distance > 0.0 else 1.0
	for stop in _choose_stops():
		loft.frames.append(_get_frame(stop))
		if _node.path_continuous_u:
			loft.u_values.append(repeats * stop / _spans)
	if loft.is_closed:
		loft.frames[-1] = loft.frames[0]
	return ""


# Leaves out each stop after which the path has hardly turned since the last that was kept.
func _choose_stops() -> Array[int]:
	var stops: Array[int] = []
	var heading := Vector3.ZERO
	var limit := deg_to_rad(_node.path_simplify_angle)
	for stop in _spans:
		var onward := _get_point(stop + 1) - _get_point(stop)
		if stop == 0 or heading.angle_to(onward) >= limit:
			stops.append(stop)
			heading = onward
	stops.append(_spans)
	return stops


func _get_offset(stop: int) -> float:
	return _stride * (posmod(stop, _spans) if _node.path_joined else clampi(stop, 0, _spans))


func _get_point(stop: int) -> Vector3:
	return _curve.sample_baked(_get_offset(stop))


func _get_frame(stop: int) -> Transform3D:
	var forward := Vector3.FORWARD
	var up := Vector3.UP
	if _node.path_rotation != KerfPolygon3D.PathRotation.PATH_ROTATION_POLYGON:
		forward = _get_point(stop + 1) - _get_point(stop - 1)
		if _node.path_rotation_accurate or forward.is_zero_approx():
			forward = -_curve.sample_baked_with_rotation(_get_offset(stop)).basis.z
	if _node.path_rotation == KerfPolygon3D.PathRotation.PATH_ROTATION_PATH_FOLLOW:
		up = _curve.sample_baked_up_vector(_get_offset(stop), true)
	if up.cross(forward.normalized()).is_zero_approx():
		up = Vector3.BACK
	return _base * Transform3D(Basis.looking_at(forward, up), _get_point(stop))
