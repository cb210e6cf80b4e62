@tool
extends RefCounted
# Replaces a tree of Godot's CSG nodes with Kerf's, in place, and can put it back.
#
# Names, groups, metadata and all other children stay, so paths to them still hold. If the root has
# a shape, that becomes the first child of the world.

const SHARED_PROPERTIES: Array[StringName] = [
	&"name", &"transform", &"visible", &"top_level", &"process_mode", &"editor_description"
]

var world := KerfWorld3D.new()

var _old_nodes: Array[Node3D] = []
var _new_nodes: Array[Node3D] = []
var _root_shape: KerfBrush3D
var _is_applied := false


# Why this tree cannot be converted without loss, or nothing.
static func find_obstacle(node: CSGShape3D) -> String:
	if node.get_script():
		return "%s has a script, which a Kerf node cannot take. Detach it first." % node.name
	if node.scene_file_path and node.owner or node.owner and node.owner.owner:
		return "%s belongs to another scene. Convert it there, or make it local." % node.name
	for child in node.get_children():
		var obstacle := find_obstacle(child as CSGShape3D) if child is CSGShape3D else ""
		if obstacle:
			return obstacle
	return ""


func _init(root: CSGShape3D) -> void:
	_pair(root, world)
	if root is not CSGCombiner3D:
		_root_shape = _make_brush(root)
		_copy_own_properties(root, _root_shape)
		_root_shape.name = root.get_class().trim_prefix("CSG").trim_suffix("3D")
		_root_shape.operation = KerfBrush3D.Operation.OPERATION_UNION
	var polygon := _root_shape as KerfPolygon3D
	if polygon and polygon.path_node and not polygon.path_node.is_absolute():
		polygon.path_node = "../%s" % polygon.path_node


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for unused: Variant in _old_nodes if _is_applied else _new_nodes + [_root_shape]:
			if is_instance_valid(unused):
				var node: Node = unused
				node.free()


func apply() -> void:
	_is_applied = true
	for index in _old_nodes.size():
		_replace(_old_nodes[index], _new_nodes[index])
	if _root_shape:
		world.add_child(_root_shape, true)
		world.move_child(_root_shape, 0)
		_root_shape.owner = world.owner if world.owner else world
	world.flush()


func revert() -> void:
	_is_applied = false
	if _root_shape:
		world.remove_child(_root_shape)
	for index in _old_nodes.size():
		_replace(_new_nodes[index], _old_nodes[index])


static func _replace(old: Node, new: Node) -> void:
	var is_unique := old.unique_name_in_owner
	old.unique_name_in_owner = false
	old.replace_by(new, true)
	new.unique_name_in_owner = is_unique


func _pair(old: CSGShape3D, new: Node3D) -> void:
	_old_nodes.append(old)
	_new_nodes.append(new)
	for property in SHARED_PROPERTIES:
		new.set(property, old.get(property))
	for key in old.get_meta_list():
		new.set_meta(key, old.get_meta(key))
	_copy_own_properties(old, new)
	for child in old.get_children():
		if child is CSGShape3D:
			_pair(child as CSGShape3D, _make_brush(child as CSGShape3D))


# Kerf's nodes have their properties under the names that Godot's have.
static func _copy_own_properties(old: CSGShape3D, new: Node3D) -> void:
	for property in new.get_property_list():
		var key: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and key in old:
			new.set(key, old.get(key))


static func _make_brush(node: CSGShape3D) -> KerfBrush3D:
	var counterparts: Dictionary[String, GDScript] = {
		"CSGBox3D": KerfBox3D,
		"CSGCylinder3D": KerfCylinder3D,
		"CSGSphere3D": KerfSphere3D,
		"CSGTorus3D": KerfTorus3D,
		"CSGPolygon3D": KerfPolygon3D,
		"CSGMesh3D": KerfMesh3D,
		"CSGCombiner3D": KerfGroup3D,
	}
	return counterparts[node.get_class()].new()
