@tool
@icon("../icons/mesh.svg")
class_name KerfMesh3D
extends KerfPrimitive3D
## Any triangle mesh as a brush, with the properties of a [CSGMesh3D].
##
## The mesh may be open, inside out, or cross itself. It keeps its normals, its texture coordinates
## and, unless [member KerfPrimitive3D.material] is set, its materials. Nodes that have the same mesh
## share what Kerf has prepared of it.

## The mesh. The brush follows when it changes.
@export var mesh: Mesh:
	set(value):
		if mesh:
			mesh.changed.disconnect(_reshape)
		mesh = value
		if mesh:
			mesh.changed.connect(_reshape)
		_reshape()


func _make_shape() -> _Shape:
	return _Shape.of_mesh(mesh) if mesh else _Shape.new()


func _list_materials() -> Array[Material]:
	var materials: Array[Material] = [material]
	if material == null:
		materials.append_array(_get_shape().surface_materials)
	return materials


func _list_warnings() -> PackedStringArray:
	if mesh:
		return []
	return ["Give this node a mesh."]
