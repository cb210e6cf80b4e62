@tool
@icon("../icons/torus.svg")
class_name KerfTorus3D
extends KerfPrimitive3D
## A ring round the Y axis, with the properties of a [CSGTorus3D].

const _Loft := preload("../internal/loft.gd")

## The radius of the hole.
@export_range(0.001, 1000.0, 0.001, "or_greater", "exp", "suffix:m") var inner_radius := 0.5:
	set(value):
		inner_radius = value
		_reshape()
## The radius of the whole ring.
@export_range(0.001, 1000.0, 0.001, "or_greater", "exp", "suffix:m") var outer_radius := 1.0:
	set(value):
		outer_radius = value
		_reshape()
## How many segments go round the axis.
@export_range(3, 64, 1, "or_greater") var sides := 8:
	set(value):
		sides = value
		_reshape()
## How many faces go round each segment.
@export_range(3, 64, 1, "or_greater") var ring_sides := 6:
	set(value):
		ring_sides = value
		_reshape()
## Whether the curved surface is shaded smoothly.
@export var smooth_faces := true:
	set(value):
		smooth_faces = value
		_reshape()


func _make_shape() -> _Shape:
	if not (inner_radius >= 0.0 and outer_radius >= 0.0) or inner_radius == outer_radius:
		return _Shape.of_fault("it needs two different radii")
	if mini(sides, ring_sides) < 3 or float(sides) * ring_sides > _Loft.MOST_QUADS:
		return _Shape.of_fault("it needs at least 3 sides each way, and at most a million faces")
	var centre := Vector2((outer_radius + inner_radius) / 2.0, 0.0)
	var thickness := absf(outer_radius - inner_radius) / 2.0
	var loft := _Loft.new()
	for corner in ring_sides:
		loft.outline.append(centre + Vector2.from_angle(TAU * corner / ring_sides) * thickness)
	loft.spin(360.0, sides)
	var shape := loft.make_shape()
	shape.smooth = 180.0 if smooth_faces else _Shape.FLAT
	return shape
