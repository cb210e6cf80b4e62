@tool
@icon("../icons/polygon.svg")
class_name KerfPolygon3D
extends KerfPrimitive3D
## A polygon that is extruded, spun or swept along a path, with the properties of a [CSGPolygon3D].

enum Mode {
	MODE_DEPTH,  ## Along the negative Z axis.
	MODE_SPIN,  ## About the Y axis.
	MODE_PATH,  ## Along a [Path3D].
}

enum PathIntervalType {
	PATH_INTERVAL_DISTANCE,  ## The interval is in metres.
	PATH_INTERVAL_SUBDIVIDE,  ## The interval is a share of the way between two control points.
}

enum PathRotation {
	PATH_ROTATION_POLYGON,  ## The polygon does not turn.
	PATH_ROTATION_PATH,  ## It faces along the path, and stays upright.
	PATH_ROTATION_PATH_FOLLOW,  ## It faces along the path, and rolls with it.
}

const _Loft := preload("../internal/loft.gd")
const _PathFrames := preload("../internal/path_frames.gd")

const _SMOOTH_DEGREES := 75.0

## The corners, in the XY plane. Its edges must not cross.
@export var polygon: PackedVector2Array = [Vector2.ZERO, Vector2.DOWN, Vector2.ONE, Vector2.RIGHT]:
	set(value):
		polygon = value
		_reshape()
## How the polygon is moved to make a solid.
@export_enum("Depth", "Spin", "Path") var mode: int = Mode.MODE_DEPTH:
	set(value):
		mode = value
		_reshape()
		notify_property_list_changed()
## How far it is extruded.
@export_range(0.001, 1000.0, 0.001, "or_greater", "exp", "suffix:m") var depth := 1.0:
	set(value):
		depth = value
		_reshape()
## How far it is spun.
@export_range(1.0, 360.0, 0.1, "degrees") var spin_degrees := 360.0:
	set(value):
		spin_degrees = value
		_reshape()
## In how many steps it is spun.
@export_range(3, 64, 1, "or_greater") var spin_sides := 8:
	set(value):
		spin_sides = value
		_reshape()
## The path to follow.
@export_node_path("Path3D") var path_node := NodePath():
	set(value):
		path_node = value
		_reshape()
## What [member path_interval] is measured in.
@export_enum("Distance", "Subdivide") var path_interval_type: int = 0:
	set(value):
		path_interval_type = value
		_reshape()
## The length of one step along the path.
@export_range(0.01, 1.0, 0.01, "exp", "or_greater") var path_interval := 1.0:
	set(value):
		path_interval = value
		_reshape()
## Steps that turn by less than this angle become one.
@export_range(0.0, 180.0, 0.1, "degrees") var path_simplify_angle := 0.0:
	set(value):
		path_simplify_angle = value
		_reshape()
## How the polygon turns along the path.
@export_enum("Polygon", "Path", "PathFollow") var path_rotation: int = 2:
	set(value):
		path_rotation = value
		_reshape()
## Whether it faces along the curve's tangent, and not from the last step to the next.
@export var path_rotation_accurate := false:
	set(value):
		path_rotation_accurate = value
		_reshape()
## Whether the curve starts from this node, whatever the path's own transform.
@export var path_local := false:
	set(value):
		path_local = value
		_reshape()
## Whether the image runs on along the path, and does not start again at each step.
@export var path_continuous_u := true:
	set(value):
		path_continuous_u = value
		_reshape()
## After how many metres the image repeats. At 0, it is stretched over the whole path.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:m") var path_u_distance := 1.0:
	set(value):
		path_u_distance = value
		_reshape()
## Whether the end of the path is joined to its start.
@export var path_joined := false:
	set(value):
		path_joined = value
		_reshape()
## Whether faces that meet at less than 75 degrees are shaded as one.
@export var smooth_faces := false:
	set(value):
		smooth_faces = value
		_reshape()

var _path: Path3D
var _path_watcher: Node3D


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE and mode == Mode.MODE_PATH:
		_reshape()  # the path may be within reach only now


func _validate_property(property: Dictionary) -> void:
	var key: String = property["name"]
	var prefixes: Array[String] = ["depth", "spin_", "path_"]
	for of_mode in prefixes.size():
		if key.begins_with(prefixes[of_mode]) and mode != of_mode:
			property["usage"] &= ~PROPERTY_USAGE_EDITOR


func _list_warnings() -> PackedStringArray:
	if mode != Mode.MODE_PATH or _get_curve():
		return []
	return ["Set Path Node to a Path3D whose curve has at least two points."]


func _make_shape() -> _Shape:
	_watch(get_node_or_null(path_node) as Path3D if mode == Mode.MODE_PATH and path_node else null)
	if polygon.size() < 3:
		return _Shape.of_fault("its polygon needs at least 3 corners")
	var loft := _Loft.new()
	loft.outline = polygon
	loft.v_range = 0.5
	var fault := ""
	match mode:
		Mode.MODE_SPIN:
			fault = _spin(loft)
		Mode.MODE_PATH:
			if _get_curve() == null:
				return _Shape.new()
			var frame := _path.global_transform if _follows_transform() else Transform3D.IDENTITY
			fault = _PathFrames.new(self, _get_curve(), frame).fill(loft)
		_:
			loft.frames = [Transform3D.IDENTITY, Transform3D(Basis.IDENTITY, Vector3.FORWARD * depth)]
			fault = "" if depth > 0.0 else "its depth must be more than 0"
	var shape := _Shape.of_fault(fault) if fault else loft.make_shape()
	shape.smooth = _SMOOTH_DEGREES if smooth_faces else _Shape.FLAT
	return shape


func _spin(loft: _Loft) -> String:
	if not (spin_degrees > 0.0 and spin_sides >= 3 and spin_sides <= _Loft.MOST_QUADS):
		return "it needs an angle to spin by, and from 3 to a million sides"
	loft.spin(spin_degrees, spin_sides)
	return ""


func _get_curve() -> Curve3D:
	var curve := _path.curve if is_instance_valid(_path) else null
	return curve if curve and curve.point_count >= 2 else null


func _follows_transform() -> bool:
	return not path_local and _path.is_inside_tree()


# A Path3D has no signal for its transform, so an internal child of it watches that.
func _watch(path: Path3D) -> void:
	if is_instance_valid(_path) and path == _path:
		return
	if is_instance_valid(_path):
		_path.curve_changed.disconnect(_reshape)
	if is_instance_valid(_path_watcher):
		_path_watcher.queue_free()
	_path = path
	if path:
		path.curve_changed.connect(_reshape)
		_path_watcher = _PathFrames.Watcher.new(self, path)
