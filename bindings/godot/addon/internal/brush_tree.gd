@tool
extends RefCounted
# Keeps the brushes of a KerfSolid in step with the KerfBrush3D nodes below a world.
#
# A node that has brushes as children becomes a group, whose first member is its own shape. That
# gives the meaning that a tree of Godot's CSG nodes has.

const Palette := preload("palette.gd")
const Shape := preload("shape.gd")


# What the solid has of one node.
class Record:
	var id := 0  # of its brush, or of its group. It is 0 for the world
	var member_id := 0  # of its own shape, within its group
	var is_group := false
	var shape: Shape
	var materials: Array[Material] = []  # keeps them alive for as long as they are drawn
	var numbers := PackedInt64Array()
	var smooth := 0.0


var _solid: KerfSolid
var _palette: Palette
var _records: Dictionary[int, Record] = {}  # by the node's instance id, as are the next three
var _queue: Array[int] = []
var _queued: Dictionary[int, bool] = {}
var _reordered: Dictionary[int, bool] = {}
var _taken := 0  # from the queue


func _init(world: Node3D, solid: KerfSolid, palette: Palette) -> void:
	_solid = solid
	_palette = palette
	_records[world.get_instance_id()] = Record.new()
	_note_children(world)


func get_pending_count() -> int:
	return _queued.size() + _reordered.size()


func get_id(node: Node) -> int:
	var record := _get_record(node)
	return record.id if record else 0


func note_change(node: KerfBrush3D) -> void:
	var key := node.get_instance_id()
	if key not in _queued:
		_queued[key] = true
		_queue.append(key)


func note_order(parent: Node) -> void:
	_reordered[parent.get_instance_id()] = true


# Godot sends no notification when a node that is outside the scene tree is hidden or shown.
func note_visibility_below(parent: Node) -> void:
	for child in parent.get_children():
		var node := child as KerfBrush3D
		if node and node.visible != (_get_record(node) != null):
			note_change(node)
		elif node and node.visible:
			note_visibility_below(node)


func remove(node: Node) -> void:
	if _get_record(node):
		_solid.remove(get_id(node))
	_forget(node)


# Applies at least one change, and then more until the deadline.
func apply_changes(deadline: int) -> void:
	for key in _reordered:
		_reorder(instance_from_id(key) as Node)
	_reordered.clear()
	while _taken < _queue.size():
		var key := _queue[_taken]
		_taken += 1
		if _queued.erase(key):
			_apply(instance_from_id(key) as KerfBrush3D)
		if Time.get_ticks_usec() >= deadline:
			break
	if _taken * 2 > _queue.size():
		_queue = _queue.slice(_taken)
		_taken = 0


func _get_record(node: Node) -> Record:
	return _records.get(node.get_instance_id()) if node else null


func _note_children(parent: Node) -> void:
	for child in parent.get_children():
		if child is KerfBrush3D:
			note_change(child as KerfBrush3D)


func _forget(node: Node) -> void:
	_queued.erase(node.get_instance_id())
	if _records.erase(node.get_instance_id()):
		for child in node.get_children():
			if child is KerfBrush3D:
				_forget(child)


func _apply(node: KerfBrush3D) -> void:
	var parent := _get_record(node.get_parent()) if node else null
	if parent == null:
		return  # it will be noted again when its parent is put in
	if not node.visible:
		remove(node)
		return
	if parent.id != 0 and not parent.is_group:
		_put(node.get_parent() as KerfBrush3D, true)  # which notes its children
		return
	var record := _get_record(node)
	_put(node, record.is_group if record else node.get_children().any(_is_brush))


static func _is_brush(node: Node) -> bool:
	return node is KerfBrush3D


# Whatever the kernel refuses stays as it was.
func _put(node: KerfBrush3D, wants_group: bool) -> void:
	var record := _get_record(node)
	if record == null:
		record = Record.new()
	var was_group := record.is_group
	var fault := node._get_shape().fault
	if wants_group or node._get_shape().kind == Shape.Kind.GROUP and record.id == 0:
		fault = _put_group(node, record)
	elif fault.is_empty():
		fault = _put_shape(node, record, false)
	if record.id != 0:
		_records[node.get_instance_id()] = record
	if record.is_group and not was_group:
		_note_children(node)
	node._set_fault(fault)


func _put_group(node: KerfBrush3D, record: Record) -> String:
	var parent := get_id(node.get_parent())
	var id := _solid.put(
		record.id, parent, _find_place(node, record), node.operation, Shape.Kind.GROUP, [], null,
		node.transform, [], 0.0, node.get_instance_id()
	)
	if id == 0:
		return _solid.take_error()
	record.id = id
	record.is_group = true
	var shape := node._get_shape()
	if shape.fault:
		return shape.fault
	if shape.kind != Shape.Kind.GROUP:
		return _put_shape(node, record, true)
	_solid.remove(record.member_id)
	record.member_id = 0
	return ""


func _put_shape(node: KerfBrush3D, record: Record, is_member: bool) -> String:
	var shape := node._get_shape()
	var materials := node._list_materials()
	var numbers := PackedInt64Array()
	for material in materials:
		numbers.append(_palette.number_for_node(material) | node._get_material_bits())
	var smooth := node._get_smoothing()
	var id := 0
	if not is_member:
		id = _solid.put(
			record.id, get_id(node.get_parent()), _find_place(node, record), node.operation,
			shape.kind, shape.values, shape.model, node.transform, numbers, smooth,
			node.get_instance_id()
		)
		record.id = id if id != 0 else record.id
	elif record.member_id and [shape, numbers, smooth] == [record.shape, record.numbers, record.smooth]:
		return ""
	else:
		id = _solid.put(
			record.member_id, record.id, _solid.place_after(record.id, 0),
			KerfBrush3D.Operation.OPERATION_UNION, shape.kind, shape.values, shape.model,
			Transform3D.IDENTITY, numbers, smooth, node.get_instance_id()
		)
		record.member_id = id if id != 0 else record.member_id
	if id == 0:
		return _solid.take_error()
	record.shape = shape
	record.materials = materials
	record.numbers = numbers
	record.smooth = smooth
	return ""


# The brush before which a new node belongs.
func _find_place(node: Node, record: Record) -> int:
	if record.id != 0:
		return 0
	var parent := node.get_parent()
	var after := _get_record(parent).member_id
	for index in range(node.get_index(true) - 1, -1, -1):
		var sibling := parent.get_child(index, true)
		if sibling is KerfBrush3D and get_id(sibling) != 0:
			after = get_id(sibling)
			break
	return _solid.place_after(get_id(parent), after)


func _reorder(parent: Node) -> void:
	var record := _get_record(parent)
	if record == null:
		return
	var ids := PackedInt64Array()
	for child in parent.get_children():
		var sibling: Record = _records.get(child.get_instance_id())
		if sibling:
			ids.append(sibling.id)
	_solid.reorder(record.id, record.member_id, ids)
