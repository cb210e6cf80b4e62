@tool
extends EditorImportPlugin
# Imports a .map as a scene of plain nodes, which needs no Kerf to run.

const Baking := preload("../internal/baking.gd")
const LevelNodes := preload("../internal/level_nodes.gd")
const LevelSource := preload("../internal/level_source.gd")


func _get_importer_name() -> String:
	return "kerf.map"


func _get_visible_name() -> String:
	return "Kerf Level"


func _get_recognized_extensions() -> PackedStringArray:
	return ["map"]


func _get_save_extension() -> String:
	return "scn"


func _get_resource_type() -> String:
	return "PackedScene"


# After textures, and after the models that entities' scenes may hold.
func _get_import_order() -> int:
	return IMPORT_ORDER_SCENE + 1


func _can_import_threaded() -> bool:
	return false


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return [
		_make_length("unit_scale", 1.0 / 32.0),
		{"name": "use_collision", "default_value": true},
		{"name": "use_lights", "default_value": true},
		_make_length("lightmap_texel_size", 0.0),
	]


func _import(
	path: String,
	save_path: String,
	options: Dictionary,
	_variants: Array[String],
	_generated: Array[String]
) -> Error:
	var destination := "%s.%s" % [save_path, _get_save_extension()]
	var source := LevelSource.new()
	var unit: float = options["unit_scale"]
	var fault := source.open(path, unit)
	if fault and FileAccess.file_exists(destination):
		push_warning("Kerf: %s. The last good import is kept." % fault)
		return OK
	if fault:
		push_warning("Kerf: " + fault)
		return ERR_PARSE_ERROR
	var nodes := LevelNodes.new(source)
	nodes.has_collision = options["use_collision"]
	nodes.has_lights = options["use_lights"]
	nodes.texel_size = options["lightmap_texel_size"]
	var root := nodes.make(true)
	source.report_warnings()
	Baking.give_to(root, root)
	var scene := PackedScene.new()
	var error := scene.pack(root)
	root.free()
	return error if error else ResourceSaver.save(scene, destination, ResourceSaver.FLAG_COMPRESS)


static func _make_length(key: String, default: float) -> Dictionary:
	return {
		"name": key,
		"default_value": default,
		"property_hint": PROPERTY_HINT_RANGE,
		"hint_string": "0,1,0.00001,or_greater,suffix:m",
	}
