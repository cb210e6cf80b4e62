@tool
@icon("../icons/cylinder.svg")
class_name KerfCylinder3D
extends KerfPrimitive3D
## A cylinder or a cone along the Y axis, with the properties of a [CSGCylinder3D].

## The distance from the axis to a corner.
@export_range(0.001, 1000.0, 0.001, "or_greater", "exp", "suffix:m") var radius := 0.5:
	set(value):
		radius = value
		_reshape()
## The length of the axis.
@export_range(0.001, 1000.0, 0.001, "or_greater", "exp", "suffix:m") var height := 2.0:
	set(value):
		height = value
		_reshape()
## How many sides it has.
@export_range(3, 64, 1, "or_greater") var sides := 8:
	set(value):
		sides = value
		_reshape()
## Whether it narrows to a point at the top.
@export var cone := false:
	set(value):
		cone = value
		_reshape()
## Whether the curved surface is shaded smoothly.
@export var smooth_faces := true:
	set(value):
		smooth_faces = value
		_reshape()


func _make_shape() -> _Shape:
	if not (radius > 0.0 and height > 0.0 and sides >= 3):
		return _Shape.of_fault("it needs a radius, a height and at least 3 sides")
	var kind := _Shape.Kind.CONE if cone else _Shape.Kind.CYLINDER
	var shape := _Shape.of_values(kind, [radius, height, sides])
	if not smooth_faces:
		shape.smooth = _Shape.FLAT
	elif sides < 8:  # the kernel would leave these flat
		shape.smooth = minf(360.0 / sides + 1.0, 89.0)
	return shape
