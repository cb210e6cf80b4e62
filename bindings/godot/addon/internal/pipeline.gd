@tool
extends RefCounted
# A world's work, from an edit to the chunks that Godot has, in steps that keep to a deadline.

const BrushTree := preload("brush_tree.gd")
const Chunks := preload("chunks.gd")
const Cuts := preload("cuts.gd")
const Monitors := preload("monitors.gd")
const Palette := preload("palette.gd")

const NO_DEADLINE := 1 << 62

var solid: KerfSolid
var palette: Palette
var brushes: BrushTree
var cuts: Cuts
var chunks: Chunks
var is_stale := false  # the solid has edits that its mesh does not show
var fallen: Array[Dictionary] = []  # severed parts that have left the collider too

var _world: KerfWorld3D
var _is_new := false  # the solid has no mesh yet
var _severed: Array[Dictionary] = []  # those that have left only the solid


func _init(world: KerfWorld3D) -> void:
	_world = world
	chunks = Chunks.new(world)
	use(KerfSolid.new(), Palette.new())


# Starts again from a solid that has a level or nothing. The old mesh shows until the new is made.
func use(new_solid: KerfSolid, new_palette: Palette) -> void:
	solid = new_solid
	palette = new_palette
	brushes = BrushTree.new(_world, solid, palette)
	cuts = Cuts.new(solid, palette)
	_severed.clear()
	is_stale = true
	_is_new = true


# Deferred calls go through here, since they lapse with this object if the world loses its script.
func step_world() -> void:
	_world._step()


# True once nothing is left to do. Each call makes some progress, however near the deadline is.
func work(deadline: int) -> bool:
	if not _show(deadline):
		return false
	while true:
		if brushes.get_pending_count() > 0:
			brushes.apply_changes(deadline - (_time_until(deadline) >> 1))
			is_stale = true
		if is_stale:
			_update(deadline)
			if not _show(deadline):
				return false
		if not is_stale:
			fallen.append_array(_severed)
			_severed.clear()
			if cuts.unsearched:
				_search(deadline)
			elif brushes.get_pending_count() == 0:
				break
		if Time.get_ticks_usec() >= deadline:
			return false
	return true


static func _time_until(deadline: int) -> int:
	return maxi(deadline - Time.get_ticks_usec(), 1)


# The kernel takes 0 for no limit.
static func _budget_until(deadline: int) -> int:
	return 0 if deadline == NO_DEADLINE else _time_until(deadline)


func _show(deadline: int) -> bool:
	if _is_new and not is_stale:
		_is_new = false
		chunks.redo_all()
	return _is_new or chunks.follow(solid, palette, deadline)


func _update(deadline: int) -> void:
	is_stale = not solid.update(_budget_until(deadline), Chunks.MOST_TRIANGLES)
	Monitors.patches_rebuilt += solid.take_patches_rebuilt()
	_report_error()


func _search(deadline: int) -> void:
	if not _world.drop_parts:
		cuts.unsearched.clear()
		return
	var anchor := brushes.get_id(_world.anchor) if is_instance_valid(_world.anchor) else 0
	var found := solid.take_loose_parts(cuts.unsearched[0], anchor, _budget_until(deadline))
	if "parts" in found:
		cuts.unsearched.remove_at(0)
		for part: Dictionary in found["parts"]:
			_severed.append(part)
			is_stale = true
	_report_error()


func _report_error() -> void:
	var error := solid.take_error()
	if error:
		_world._warn(error)
