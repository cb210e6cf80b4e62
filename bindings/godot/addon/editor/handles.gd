@tool
extends RefCounted
# The handles of each shape, and what dragging one does.


# A handle slides along `axis` from the node's origin. Its distance is `share` of `property`.
class Handle:
	var property: StringName
	var axis: Vector3
	var share: float

	func _init(of_property: StringName, along: Vector3, of_value := 1.0) -> void:
		property = of_property
		axis = along
		share = of_value


const SHORTEST := 0.001
const FAR := 4096.0

var _node: KerfBrush3D
var _sliders: Array[Handle] = []
var _corners := PackedVector2Array()  # a polygon's, whose handles come after the sliders
var _frame: Transform3D  # this and the next are as they were when it was made
var _before: Dictionary[StringName, Variant] = {}


func _init(node: KerfBrush3D) -> void:
	_node = node
	_frame = node.global_transform
	_before[&"position"] = node.position
	if node is KerfBox3D:
		for axis: Vector3 in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
			_sliders.append_array([Handle.new(&"size", axis, 0.5), Handle.new(&"size", -axis, 0.5)])
	elif node is KerfCylinder3D:
		_sliders.append(Handle.new(&"radius", Vector3.RIGHT))
		_sliders.append(Handle.new(&"height", Vector3.UP, 0.5))
		_sliders.append(Handle.new(&"height", Vector3.DOWN, 0.5))
	elif node is KerfSphere3D:
		_sliders.append(Handle.new(&"radius", Vector3.RIGHT))
	elif node is KerfTorus3D:
		_sliders.append(Handle.new(&"inner_radius", Vector3.RIGHT))
		_sliders.append(Handle.new(&"outer_radius", Vector3.RIGHT))
	elif node is KerfPolygon3D:
		var polygon := node as KerfPolygon3D
		if polygon.mode == KerfPolygon3D.Mode.MODE_DEPTH:
			_sliders.append(Handle.new(&"depth", Vector3.FORWARD))
		if polygon.mode != KerfPolygon3D.Mode.MODE_PATH:
			_corners = polygon.polygon.duplicate()
			_before[&"polygon"] = _corners
	for slider in _sliders:
		_before[slider.property] = node.get(slider.property)


func list_positions() -> PackedVector3Array:
	var positions := PackedVector3Array()
	for slider in _sliders:
		positions.append(slider.axis * slider.share * _get_length(slider))
	for corner in _corners:
		positions.append(Vector3(corner.x, corner.y, 0.0))
	return positions


func get_property(index: int) -> StringName:
	return _sliders[index].property if index < _sliders.size() else &"polygon"


# Moves a handle to where a global ray points. A `step` of 0 does not snap.
func drag(index: int, from: Vector3, direction: Vector3, step: float) -> void:
	var inverse := _frame.affine_inverse()
	var start := inverse * from
	var heading := (inverse.basis * direction).normalized()
	if index < _sliders.size():
		var axis := _sliders[index].axis
		var nearest := Geometry3D.get_closest_points_between_segments(
			-axis * FAR, axis * FAR, start, start + heading * FAR
		)
		_slide(_sliders[index], nearest[0].dot(axis), step)
	elif Plane.PLANE_XY.intersects_ray(start, heading) != null:
		var point: Vector3 = Plane.PLANE_XY.intersects_ray(start, heading)
		var corners := _corners.duplicate()
		corners[index - _sliders.size()] = Vector2(point.x, point.y).snappedf(step)
		_node.set(&"polygon", corners)


func cancel() -> void:
	for property in _before:
		_node.set(property, _before[property])


func commit(index: int, history: EditorUndoRedoManager) -> void:
	history.create_action("Change %s" % get_property(index).capitalize(), UndoRedo.MERGE_DISABLE, _node)
	for property: StringName in [get_property(index), &"position"]:
		history.add_do_property(_node, property, _node.get(property))
		history.add_undo_property(_node, property, _before[property])
	history.commit_action()


func _get_length(slider: Handle) -> float:
	if _before[slider.property] is Vector3:
		var size: Vector3 = _before[slider.property]
		return size.dot(slider.axis.abs())
	return _before[slider.property]


# Where a shape has a face at each end, the other one stays where it is.
func _slide(slider: Handle, distance: float, step: float) -> void:
	var old := _get_length(slider)
	var length := maxf(snappedf(distance + old * (1.0 - slider.share), step), SHORTEST)
	if _before[slider.property] is Vector3:
		var size: Vector3 = _before[slider.property]
		size[slider.axis.abs().max_axis_index()] = length
		_node.set(slider.property, size)
	else:
		_node.set(slider.property, length)
	if slider.share < 1.0:
		_node.position = _before[&"position"] + _node.basis * slider.axis * (length - old) / 2.0
