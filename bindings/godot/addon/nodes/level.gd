@tool
@icon("../icons/level.svg")
class_name KerfLevel3D
extends KerfWorld3D
## A level that stays live, so that it can be cut.
##
## The solid brushes and the curves of the level's static world come first in the solid, and then
## any [KerfBrush3D] children. All else in the level becomes plain nodes, which are not cut: see
## [method get_entities]. A level that will never be cut loads faster as an imported scene.

## The file has been loaded, and its entities have been made anew.
signal loaded

const _LevelNodes := preload("../internal/level_nodes.gd")
const _LevelSource := preload("../internal/level_source.gd")

## A [code].map[/code] or one of Kerf's scenes. If it cannot be loaded, the node warns and keeps the
## last level that could.
@export_file("*.map", "*.json") var file := "":
	set(value):
		file = value
		reload()
## The metres in one of the level's units. At 0 it is 1/32 for a [code].map[/code], and a scene's
## own for a scene.
@export_range(0.0, 1.0, 0.00001, "or_greater") var unit_scale := 0.0:
	set(value):
		unit_scale = value
		reload()
## Whether the level's lights become nodes.
@export var use_lights := true:
	set(value):
		use_lights = value
		reload()

var _must_load := false
var _fault := ""
var _loaded_from := []  # the path and the unit
var _file_hash := ""
var _entities: Node3D


## Reads the file again. The cuts stay, unless [member file] or [member unit_scale] has changed. In
## the editor this happens whenever the file is saved.
func reload() -> void:
	_must_load = true
	_wake()


## The node that holds the level's entities, lights, liquids and glass, or null. Each entity has its
## keys as a [Dictionary] in the metadata [code]keys[/code]. These nodes are not saved with the
## scene.
func get_entities() -> Node3D:
	_prepare()
	return _entities if is_instance_valid(_entities) else null


## The entities of one class, such as [code]"info_player_start"[/code], in the file's order.
func find_entities(of_class: String) -> Array[Node3D]:
	var found: Array[Node3D] = []
	if get_entities():
		for child in _entities.get_children():
			var keys: Dictionary = child.get_meta(&"keys", {})
			if child is Node3D and keys.get("classname") == of_class:
				found.append(child)
	return found


func _list_warnings() -> PackedStringArray:
	if _fault:
		return ["This node keeps its last good level: %s." % _fault]
	if file.is_empty():
		return ["Set File to a .map or one of Kerf's scenes."]
	return []


func _reload_if_changed() -> void:
	if _hash_file() != _file_hash:
		reload()


func _hash_file() -> String:
	return FileAccess.get_md5(file) if Engine.is_editor_hint() and FileAccess.file_exists(file) else ""


func _follow_collision() -> void:
	reload()


func _prepare() -> void:
	if _must_load:
		_must_load = false
		_file_hash = _hash_file()
		_fault = _load()
		update_configuration_warnings()
		if _fault:
			_warn(_fault)
		else:
			loaded.emit.call_deferred()


# Returns what is wrong, or nothing.
func _load() -> String:
	var solid := KerfSolid.new()
	var palette := _Palette.new()
	var entities: Node3D = null
	if file:
		var source := _LevelSource.new()
		var fault := "it is within itself" if _is_within_itself() else source.open(file, unit_scale)
		var nodes := _LevelNodes.new(source)
		nodes.has_lights = use_lights
		nodes.has_collision = use_collision
		fault = fault if fault else nodes.copy_world(solid, palette)
		if fault:
			return fault
		entities = nodes.make(false)
		source.report_warnings()
	var damage := _pipeline.cuts.save() if _loaded_from == [file, unit_scale] else PackedByteArray()
	_loaded_from = [file, unit_scale]
	_pipeline.use(solid, palette)
	if damage:
		_finish_edit("the cuts could not be kept", _pipeline.cuts.restore(damage))
	_replace_entities(entities)
	return ""


func _is_within_itself() -> bool:
	var node := get_parent()
	while node and not (node is KerfLevel3D and (node as KerfLevel3D).file == file):
		node = node.get_parent()
	return node != null


func _replace_entities(entities: Node3D) -> void:
	if is_instance_valid(_entities):
		_entities.get_parent().remove_child(_entities)
		_entities.queue_free()
	_entities = entities
	if entities:
		_pipeline.chunks.holder.add_child(entities)
