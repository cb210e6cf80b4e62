@tool
extends RefCounted
# Lofting: copies of a polygon are placed in a row of frames, and their edges are joined.

const Shape := preload("shape.gd")

const MOST_QUADS := 1_000_000

var outline := PackedVector2Array()  # in the XY plane of each frame
var frames: Array[Transform3D] = []
var u_values := PackedFloat32Array()  # of each frame. If it is empty, u runs from 0 to 1 in each span
var v_range := 1.0  # how far v runs round the outline
var is_closed := false  # the last frame is the first again, and there are no ends

var _positions := PackedVector3Array()
var _uvs := PackedVector2Array()
var _indices := PackedInt32Array()


# Frames that turn about the Y axis.
func spin(degrees: float, steps: int) -> void:
	is_closed = degrees >= 360.0
	for step in steps + 1:
		frames.append(Transform3D(Basis(Vector3.UP, deg_to_rad(minf(degrees, 360.0)) * step / steps)))
		u_values.append(float(step) / steps)
	if is_closed:
		frames[-1] = frames[0]


# The kernel turns a model that is inside out, so only the faces' agreement matters here.
func make_shape() -> Shape:
	if outline.size() * frames.size() > MOST_QUADS:
		return Shape.of_fault("it would have more than %d faces" % MOST_QUADS)
	if not Geometry2D.is_polygon_clockwise(outline):
		outline = outline.duplicate()
		outline.reverse()
	var triangles := Geometry2D.triangulate_polygon(outline)
	if triangles.is_empty():
		return Shape.of_fault("its polygon has no area, or crosses itself")
	for span in frames.size() - 1:
		_add_sides(span)
	if not is_closed:
		_add_end(frames[-1], triangles, true)
		triangles.reverse()
		_add_end(frames[0], triangles, false)
	return Shape.of_surfaces([[_positions, PackedVector3Array(), _uvs, _indices]], true)


func _add_corner(frame: Transform3D, point: Vector2, uv: Vector2) -> void:
	_positions.append(frame * Vector3(point.x, point.y, 0.0))
	_uvs.append(uv)


func _add_sides(span: int) -> void:
	var count := outline.size()
	var first := _positions.size()
	for corner in count + 1:
		for end in 2:
			var u := u_values[span + end] if u_values else float(end)
			var uv := Vector2(u, v_range * corner / count)
			_add_corner(frames[span + end], outline[corner % count], uv)
	for at in range(first, first + 2 * count, 2):
		_indices.append_array([at, at + 1, at + 3, at + 3, at + 2, at])


# The two ends share the lower half of the image, as those of a CSGPolygon3D do.
func _add_end(frame: Transform3D, triangles: PackedInt32Array, is_last: bool) -> void:
	var bounds := Rect2(outline[0], Vector2.ZERO)
	for point in outline:
		bounds = bounds.expand(point)
	for corner in triangles:
		_indices.append(_positions.size() + corner)
	for point in outline:
		var share := (point - bounds.position) / bounds.size / 2.0
		_add_corner(frame, point, Vector2(1.0 - share.x if is_last else share.x, 1.0 - share.y))
