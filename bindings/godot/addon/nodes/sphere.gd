@tool
@icon("../icons/sphere.svg")
class_name KerfSphere3D
extends KerfPrimitive3D
## A sphere, with the properties of a [CSGSphere3D].

## The distance from the centre to a corner.
@export_range(0.001, 1000.0, 0.001, "or_greater", "exp", "suffix:m") var radius := 0.5:
	set(value):
		radius = value
		_reshape()
## How many faces go round the equator.
@export_range(4, 100, 1, "or_greater") var radial_segments := 12:
	set(value):
		radial_segments = value
		_reshape()
## How many bands of faces there are from pole to pole.
@export_range(2, 100, 1, "or_greater") var rings := 6:
	set(value):
		rings = value
		_reshape()
## Whether the curved surface is shaded smoothly.
@export var smooth_faces := true:
	set(value):
		smooth_faces = value
		_reshape()


func _make_shape() -> _Shape:
	if not (radius > 0.0 and radial_segments >= 3 and rings >= 2):
		return _Shape.of_fault("it needs a radius, at least 3 radial segments and at least 2 rings")
	if float(radial_segments) * rings > _Shape.MOST_SIDES:
		return _Shape.of_fault("it would have more than %d faces" % _Shape.MOST_SIDES)
	var shape: _Shape
	if radial_segments == 2 * rings and radial_segments % 4 == 0 and radial_segments >= 8:
		shape = _Shape.of_values(_Shape.Kind.SPHERE, [radius, 0.0, radial_segments])  # it is cheaper
	else:
		shape = _Shape.of_hull(_Shape.sphere_points(radius, radial_segments, rings))
		shape.smooth = 180.0
	if not smooth_faces:
		shape.smooth = _Shape.FLAT
	return shape
