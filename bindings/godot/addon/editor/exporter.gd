@tool
extends EditorExportPlugin
# Adds what a KerfLevel3D needs to an exported game: each level as it is on disk, the files that it
# refers to, and a table of its images.

const LevelSource := preload("../internal/level_source.gd")

const SHADER_ENDINGS: PackedStringArray = ["shader", "mtr", "pk3", "pk4", "dpk"]

var _added: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "Kerf"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	_added.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var source := LevelSource.new()
	if path.get_extension().to_lower() not in ["map", "json"] or source.open(path, 0.0):
		return  # it is no level, or the importer has said what is wrong with it
	add_file(path + LevelSource.TABLE_ENDING, source.write_table(), false)
	for input: String in source.file.list_inputs():
		var local := ProjectSettings.localize_path(input)
		var ending := input.get_extension().to_lower()
		if ending in SHADER_ENDINGS:
			push_warning("Kerf: %s: an exported KerfLevel3D reads no shaders from %s" % [path, local])
		elif ending in ["wad", "pak"] or local in _added or not FileAccess.file_exists(input):
			continue
		elif not local.begins_with("res://"):
			push_warning("Kerf: %s needs %s, which is outside the project" % [path, input])
		elif ending != "json":  # Godot exports those as they are
			_added[local] = true
			add_file(local, FileAccess.get_file_as_bytes(input), false)
