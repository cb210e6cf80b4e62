@tool
extends RefCounted
# Kerf's figures among Godot's monitors. They are there while a world is in the scene tree.

const SECOND := 1_000_000

static var steps := 0
static var patches_rebuilt := 0
static var chunks_made := 0

static var _chunk_sets: Array[int] = []  # the instance id of the Chunks of each world in the tree
static var _frame := -1
static var _frame_time := 0  # microseconds of work in that frame, by all worlds

# Godot reads a monitor once a second, so the longest frame is kept for this second and the last.
static var _longest := Vector2i.ZERO
static var _second := 0


static func add_world(chunks_id: int) -> void:
	if _chunk_sets.is_empty():
		var monitors := _list()
		for id in monitors:
			var type: Performance.MonitorType = monitors[id][0]
			var read: Callable = monitors[id][1]
			Performance.add_custom_monitor(id, read, [], type)
	if chunks_id not in _chunk_sets:
		_chunk_sets.append(chunks_id)


# Godot crashes at its exit if a script's monitor is still there.
static func remove_world(chunks_id: int) -> void:
	if chunks_id in _chunk_sets:
		_chunk_sets.erase(chunks_id)
		if _chunk_sets.is_empty():
			for id in _list():
				Performance.remove_custom_monitor(id)


static func add_step(microseconds: int) -> void:
	steps += 1
	if _frame != Engine.get_process_frames():
		_frame = Engine.get_process_frames()
		_frame_time = 0
	_frame_time += microseconds
	_turn_over()
	_longest.x = maxi(_longest.x, _frame_time)


static func _turn_over() -> void:
	@warning_ignore("integer_division")
	var now := Time.get_ticks_usec() / SECOND
	if now != _second:
		_longest = Vector2i(0, _longest.x if now == _second + 1 else 0)
		_second = now


static func _read_longest_frame() -> float:
	_turn_over()
	return maxi(_longest.x, _longest.y) / float(SECOND)


static func _sum(method: StringName) -> int:
	var total := 0
	for id in _chunk_sets:
		total += instance_from_id(id).call(method)
	return total


static func _list() -> Dictionary[StringName, Array]:
	const COUNT := Performance.MONITOR_TYPE_QUANTITY
	return {
		&"Kerf/Longest frame": [Performance.MONITOR_TYPE_TIME, _read_longest_frame],
		&"Kerf/Memory": [Performance.MONITOR_TYPE_MEMORY, KerfWorld3D.get_memory_usage],
		&"Kerf/Triangles": [COUNT, _sum.bind(&"get_triangle_count")],
		&"Kerf/Chunks": [COUNT, _sum.bind(&"get_count")],
		&"Kerf/Steps": [COUNT, func() -> int: return steps],
		&"Kerf/Patches rebuilt": [COUNT, func() -> int: return patches_rebuilt],
		&"Kerf/Chunks made": [COUNT, func() -> int: return chunks_made],
	}
