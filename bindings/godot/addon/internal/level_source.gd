@tool
extends RefCounted
# A level's file, with its images and materials.
#
# An exported game has no folders of textures to search. So the editor adds a table of the level's
# images beside it, and where there is such a table, the level is read through Godot's pack.

const Palette := preload("palette.gd")

const FOLDERS_SETTING := "kerf/levels/texture_folders"
const DEFAULT_FOLDERS: PackedStringArray = ["res://textures"]
const TABLE_ENDING := ".images"

# As kerf_contents has them, and then native/level_file.h.
enum Contents { SOLID, SEE_THROUGH, LIQUID, ILLUSIONARY, TRIGGER, CLIP, MARKER, CURVES }
enum AlphaMode { OPAQUE, MASK, BLEND }

var path: String
var file := KerfLevelFile.new()
var entities: Array[Dictionary] = []

var _folders := PackedStringArray()
var _images: Dictionary = {}  # by the material's name, as KerfLevelFile.read_image gives them
var _image_sizes := PackedVector2Array()  # by the material's index
var _materials: Dictionary[Array, Material] = {}  # by name and look
var _textures: Dictionary[String, Texture2D] = {}


# Returns what is wrong, or nothing. A `unit` of 0 is the level's own.
func open(level_path: String, unit: float) -> String:
	path = ResourceUID.ensure_path(level_path)
	_folders = ProjectSettings.get_setting(FOLDERS_SETTING, DEFAULT_FOLDERS)
	var is_in_pack := path.begins_with("res://") and FileAccess.file_exists(path + TABLE_ENDING)
	var error: String
	if is_in_pack:
		_images = bytes_to_var(FileAccess.get_file_as_bytes(path + TABLE_ENDING))
		error = file.load(path.trim_prefix("res:/"), [], unit, true)
	else:
		error = file.load(ProjectSettings.globalize_path(path), _find_folders(), unit, false)
	if error.is_empty():
		for index in file.get_entity_count():
			entities.append(file.describe_entity(index))
		_read_images()
	return error


func report_warnings() -> void:
	for line in file.take_warnings().split("\n", false):
		push_warning("Kerf: " + line.replace("give --textures", "give the setting " + FOLDERS_SETTING))


func write_table() -> PackedByteArray:
	return var_to_bytes(_images)


# Adds an entity's brushes of one kind to a solid, and their materials to its palette.
func copy_into(solid: KerfSolid, palette: Palette, entity: int, contents: int) -> bool:
	for number in file.list_materials(entity, contents):
		if number not in palette.of_level:
			palette.of_level[number] = _get_material(number, entity, contents)
	return file.copy_into(solid, entity, contents, _image_sizes)


func _find_folders() -> PackedStringArray:
	var found := PackedStringArray()
	for folder in _folders:
		var on_disk := ProjectSettings.globalize_path(folder)  # which is relative in an exported game
		if on_disk.is_relative_path():
			continue
		if DirAccess.dir_exists_absolute(on_disk) or FileAccess.file_exists(on_disk):
			found.append(on_disk)
	return found


# ---- Images ----


func _read_images() -> void:
	var names: Dictionary[int, String] = {}
	for entity in entities.size():
		for contents: int in entities[entity]["contents"]:
			for number in file.list_materials(entity, contents):
				names[Palette.index_in(number)] = file.get_material_name(Palette.index_in(number))
	var unknown := PackedInt64Array()
	for index in names:
		if names[index] not in _images and _find_own_material(names[index]) == null:
			unknown.append(index)
	file.check_images(unknown)
	for index in names:
		if names[index] not in _images:
			_images[names[index]] = _read_image(index, names[index])
		if index >= _image_sizes.size():
			_image_sizes.resize(index + 1)
		var size: Vector2i = _images[names[index]]["mapped_size"]
		_image_sizes[index] = Vector2(size)


# An image that Godot has imported is referred to. Any other is kept as a PNG.
func _read_image(index: int, material_name: String) -> Dictionary:
	var image := file.read_image(index)
	image.merge({"mapped_size": Vector2i(64, 64), "alpha": 0, "path": "", "pixels": []})
	var source: String = image["path"]
	var pixels: PackedByteArray = image["pixels"]
	var local := ProjectSettings.localize_path(source)
	var own := _find_own_material(material_name) as BaseMaterial3D
	if source and local.begins_with("res://") and ResourceLoader.exists(local, "Texture2D"):
		image["resource"] = local
	elif pixels:
		var size: Vector2i = image["size"]
		var decoded := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBA8, pixels)
		image["png"] = decoded.save_png_to_buffer()
		image["is_coarse"] = source.containsn(".wad") or source.containsn(".wal")
	elif own and own.albedo_texture:
		image["mapped_size"] = Vector2i(own.albedo_texture.get_size())
	image.erase("pixels")
	image.erase("path")
	return image


func _get_texture(material_name: String) -> Texture2D:
	var image: Dictionary = _images[material_name]
	if material_name not in _textures and "resource" in image:
		var resource: String = image["resource"]
		_textures[material_name] = load(resource) as Texture2D
	elif material_name not in _textures and "png" in image:
		var png: PackedByteArray = image["png"]
		var decoded := Image.new()
		decoded.load_png_from_buffer(png)
		decoded.generate_mipmaps()
		_textures[material_name] = ImageTexture.create_from_image(decoded)
	return _textures.get(material_name)


# ---- Materials ----


# One that the user has saved among the textures, under the material's name.
func _find_own_material(material_name: String) -> Material:
	for folder in _folders:
		for ending: String in [".tres", ".material"]:
			var candidate := folder.path_join(material_name.trim_prefix("textures/") + ending)
			if ".." not in material_name and ResourceLoader.exists(candidate, "Material"):
				return load(candidate) as Material
	return null


# Null for the sky, through which the scene's own environment shows.
func _get_material(number: int, entity: int, contents: int) -> Material:
	var material_name := file.get_material_name(Palette.index_in(number))
	var alpha: int = _images[material_name]["alpha"]
	var look := file.describe_look(number, alpha, entity, contents)
	var key := [material_name, look, contents == Contents.LIQUID]
	if key not in _materials:
		_materials[key] = _find_own_material(material_name)
		if _materials[key] == null and not look.get("is_sky"):
			_materials[key] = _make_material(material_name, look, contents)
	return _materials[key]


func _make_material(material_name: String, look: Dictionary, contents: int) -> Material:
	var image: Dictionary = _images[material_name]
	var material := StandardMaterial3D.new()
	material.resource_name = material_name
	material.albedo_texture = _get_texture(material_name)
	material.metallic_specular = 0.0
	if "colour" in image:
		var linear: Color = image["colour"]
		material.albedo_color = linear.linear_to_srgb()
	elif material.albedo_texture == null:
		material.albedo_color = Color.from_hsv(material_name.hash() % 360 / 360.0, 0.25, 0.7)
	material.albedo_color.a = look.get("opacity", 1.0)
	material.texture_filter = (
		BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS_ANISOTROPIC
		if image.get("is_coarse")
		else BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	)
	match look.get("mode"):
		AlphaMode.MASK:
			material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
		AlphaMode.BLEND:
			material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	if contents == Contents.LIQUID:
		material.cull_mode = BaseMaterial3D.CULL_DISABLED  # a swimmer sees it from below
	return material
