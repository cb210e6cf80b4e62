@tool
extends EditorNode3DGizmoPlugin
# Lets a brush be picked in the viewport, and draws the edges and handles of one that is selected.

const Handles := preload("handles.gd")

const COLOURS: Array[Color] = [Color.SKY_BLUE, Color.GOLD, Color.TOMATO]  # by operation
const MOST_OUTLINED_CORNERS := 30000  # a larger shape is outlined by its bounds

var _dragged: Handles


func _init() -> void:
	for operation in COLOURS.size():
		create_material(str(operation), COLOURS[operation], false, true)
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "KerfBrush3D"


func _has_gizmo(node: Node3D) -> bool:
	return node is KerfPrimitive3D


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d() as KerfBrush3D
	var faces := node._get_shape().get_faces()
	var picker := TriangleMesh.new()
	if faces and picker.create_from_faces(faces):
		gizmo.add_collision_triangles(picker)
	if node not in EditorInterface.get_selection().get_selected_nodes():
		return
	if faces:
		var material := get_material(str(clampi(node.operation, 0, 2)), gizmo)
		gizmo.add_lines(_find_edges(faces), material)
	var positions := Handles.new(node).list_positions()
	if positions:
		gizmo.add_handles(positions, get_material("handles", gizmo), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, index: int, _secondary: bool) -> String:
	return Handles.new(gizmo.get_node_3d() as KerfBrush3D).get_property(index).capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, index: int, _secondary: bool) -> Variant:
	var node := gizmo.get_node_3d() as KerfBrush3D
	return node.get(Handles.new(node).get_property(index))


func _begin_handle_action(gizmo: EditorNode3DGizmo, _index: int, _secondary: bool) -> void:
	_dragged = Handles.new(gizmo.get_node_3d() as KerfBrush3D)


func _set_handle(
	_gizmo: EditorNode3DGizmo, index: int, _secondary: bool, camera: Camera3D, at: Vector2
) -> void:
	var step := 0.0
	if EditorInterface.is_node_3d_snap_enabled():
		step = EditorInterface.get_node_3d_translate_snap()
	_dragged.drag(index, camera.project_ray_origin(at), camera.project_ray_normal(at), step)


func _commit_handle(
	_gizmo: EditorNode3DGizmo, index: int, _secondary: bool, _restore: Variant, cancel: bool
) -> void:
	if cancel:
		_dragged.cancel()
	else:
		_dragged.commit(index, EditorInterface.get_editor_undo_redo())
	_dragged = null


# Both ends of each edge that is not between two triangles in one plane.
static func _find_edges(faces: PackedVector3Array) -> PackedVector3Array:
	if faces.size() > MOST_OUTLINED_CORNERS:
		faces = _make_bounding_faces(faces)
	var normals: Dictionary[PackedVector3Array, Vector3] = {}
	for first in range(0, faces.size(), 3):
		var normal := Plane(faces[first], faces[first + 1], faces[first + 2]).normal
		for corner in 3:
			var edge := PackedVector3Array([faces[first + corner], faces[first + (corner + 1) % 3]])
			edge.sort()
			if edge in normals and normals[edge].dot(normal) > 0.9999:
				normals.erase(edge)
			else:
				normals[edge] = normal
	var lines := PackedVector3Array()
	for edge in normals:
		lines.append_array(edge)
	return lines


static func _make_bounding_faces(faces: PackedVector3Array) -> PackedVector3Array:
	var bounds := AABB(faces[0], Vector3.ZERO)
	for corner in faces:
		bounds = bounds.expand(corner)
	var box := BoxMesh.new()
	box.size = bounds.size
	return Transform3D(Basis.IDENTITY, bounds.get_center()) * box.get_faces()
