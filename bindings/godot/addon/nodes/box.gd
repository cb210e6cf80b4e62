@tool
@icon("../icons/box.svg")
class_name KerfBox3D
extends KerfPrimitive3D
## A box, with the properties of a [CSGBox3D].

# For each of the kernel's sides, its place in `face_materials`.
const _FACE_OF_SIDE: Array[int] = [0, 1, 5, 4, 2, 3]

## The width, height and depth.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size := Vector3.ONE:
	set(value):
		size = value
		_reshape()
## The materials of the faces towards -X, +X, -Y, +Y, -Z and +Z. One that is missing or null is
## [member KerfPrimitive3D.material]. From a script, assign the whole array.
@export var face_materials: Array[Material] = []:
	set(value):
		face_materials = value
		_note_change()


func _make_shape() -> _Shape:
	return _Shape.of_box(size)


func _list_materials() -> Array[Material]:
	var materials: Array[Material] = [material]
	if face_materials:
		for face in _FACE_OF_SIDE:
			var own := face_materials[face] if face < face_materials.size() else null
			materials.append(own if own else material)
	return materials
