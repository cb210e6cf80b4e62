@tool
@icon("../icons/group.svg")
@abstract class_name KerfBrush3D
extends Node3D
## The base of the nodes that make up a [KerfWorld3D].
##
## A brush must be a child of a world, or of another brush. Its own children are first combined with
## its shape, and the result then acts on the siblings before it. A hidden brush is left out.
## If a brush is given a shape or a transform that cannot be used, it warns and keeps its last good
## one.

enum Operation {
	OPERATION_UNION,  ## Adds the shape.
	OPERATION_INTERSECTION,  ## Keeps only what is inside the shape.
	OPERATION_SUBTRACTION,  ## Takes the shape away.
}

const _Shape := preload("../internal/shape.gd")

## What this brush does to the siblings before it.
@export_enum("Union", "Intersection", "Subtraction") var operation: int = Operation.OPERATION_UNION:
	set(value):
		operation = value
		_note_change()
		update_gizmos()

var _shape: _Shape  # null when it must be made again
var _fault := ""
var _child_count := -1


# A script that is attached to a node which has a parent gets no notification of that.
func _init() -> void:
	if not script_changed.is_connected(KerfBrush3D._note_script):
		script_changed.connect(KerfBrush3D._note_script.bind(get_instance_id()))
	if get_parent():
		_notification(NOTIFICATION_PARENTED)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			_note_change()
		NOTIFICATION_PARENTED:
			set_notify_local_transform(true)
			_note_change()
		NOTIFICATION_UNPARENTED:
			if get_kerf_world():
				get_kerf_world()._note_removal(self)
		NOTIFICATION_VISIBILITY_CHANGED, NOTIFICATION_ENTER_TREE:
			if get_kerf_world():
				get_kerf_world()._note_visibility(self)
		NOTIFICATION_CHILD_ORDER_CHANGED:
			var world := get_kerf_world()
			_child_count = world._note_order(self, _child_count) if world else -1


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if get_kerf_world() == null and owner != null:
		warnings.append("This node must be a child of a KerfWorld3D, or of another Kerf shape.")
	if _fault:
		warnings.append("This node keeps its last good shape: %s." % _fault)
	elif _is_ineffective():
		warnings.append("There is nothing before this node for it to subtract from or intersect.")
	return warnings + _list_warnings()


## The world that this brush is part of, or null.
func get_kerf_world() -> KerfWorld3D:
	return _find_world_above(self)


static func _find_world_above(brush: Node) -> KerfWorld3D:
	var node := brush.get_parent()
	while node is KerfBrush3D:
		node = node.get_parent()
	return node as KerfWorld3D


# A node whose script is detached is no longer a brush.
static func _note_script(id: int) -> void:
	var node := instance_from_id(id) as Node
	if node is not KerfBrush3D and _find_world_above(node):
		_find_world_above(node)._note_removal(node)


@abstract func _make_shape() -> _Shape


func _list_warnings() -> PackedStringArray:
	return []


# That of the whole shape, and then those of its sides in the kernel's order.
func _list_materials() -> Array[Material]:
	return []


func _get_material_bits() -> int:
	return 0


func _get_smoothing() -> float:
	return 0.0


func _get_shape() -> _Shape:
	if _shape == null:
		_shape = _make_shape()
	return _shape


func _note_change() -> void:
	var world := get_kerf_world()
	if world:
		world._note_change(self)


func _reshape() -> void:
	_shape = null
	_note_change()
	update_gizmos()


func _set_fault(fault: String) -> void:
	if fault and fault != _fault:
		push_warning("Kerf: %s: %s" % [String(get_path()) if is_inside_tree() else String(name), fault])
	_fault = fault
	if Engine.is_editor_hint():
		update_configuration_warnings()


func _is_ineffective() -> bool:
	var parent := get_parent()
	if operation == Operation.OPERATION_UNION or get_kerf_world() == null:
		return false
	if parent is KerfPrimitive3D or parent is KerfLevel3D:
		return false
	for index in get_index():
		if parent.get_child(index) is KerfBrush3D:
			return false
	return true
