@tool
@icon("../icons/box.svg")
@abstract class_name KerfPrimitive3D
extends KerfBrush3D
## The base of the brushes that have a shape of their own.

const _Palette := preload("../internal/palette.gd")

## The material of this shape's faces, and of the faces that it cuts into others.
@export var material: Material:
	set(value):
		material = value
		_note_change()
## Draws this shape's faces from the other side, as for a room that is seen from within.
@export var flip_faces := false:
	set(value):
		flip_faces = value
		_note_change()
## Faces of this shape that meet at less than this angle are shaded as one. At 0, the shape decides.
@export_range(0.0, 180.0, 0.1, "degrees") var smooth_angle := 0.0:
	set(value):
		smooth_angle = value
		_note_change()


func _list_materials() -> Array[Material]:
	return [material]


func _get_material_bits() -> int:
	return _Palette.FLIPPED if flip_faces else 0


func _get_smoothing() -> float:
	return smooth_angle if smooth_angle > 0.0 else _get_shape().smooth
