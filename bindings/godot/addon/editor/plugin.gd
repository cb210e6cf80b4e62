@tool
extends EditorPlugin
# All that Kerf adds to the editor. The library starts it, so it need not be enabled.

const Baking := preload("../internal/baking.gd")
const Converter := preload("converter.gd")
const Exporter := preload("exporter.gd")
const Gizmos := preload("gizmos.gd")
const Importer := preload("importer.gd")
const LevelNodes := preload("../internal/level_nodes.gd")
const LevelSource := preload("../internal/level_source.gd")

const TEXEL_SETTING := "kerf/baking/lightmap_texel_size"
const DEFAULT_TEXEL := 0.2

static var _importer: Importer

var _gizmos := Gizmos.new()
var _exporter := Exporter.new()
var _convert_button := _make_button("Convert to Kerf", _convert)
var _bake_button := _make_button("Bake Mesh", _bake)


static func add_importer() -> void:
	if _importer == null:
		_importer = Importer.new()
		var plugin := EditorPlugin.new()
		plugin.add_import_plugin(_importer)
		plugin.free()


func _enter_tree() -> void:
	_add_setting(LevelSource.FOLDERS_SETTING, LevelSource.DEFAULT_FOLDERS, PROPERTY_HINT_NONE)
	_add_setting(LevelNodes.SCENES_SETTING, LevelNodes.DEFAULT_SCENES, PROPERTY_HINT_DIR)
	_add_setting(TEXEL_SETTING, DEFAULT_TEXEL, PROPERTY_HINT_NONE)
	add_node_3d_gizmo_plugin(_gizmos)
	add_importer()
	add_export_plugin(_exporter)
	for button: Button in [_convert_button, _bake_button]:
		add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, button)
	EditorInterface.get_selection().selection_changed.connect(_show_buttons)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_reload_levels)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_reload_levels.unbind(1))
	scene_changed.connect(_reload_levels.unbind(1))


func _exit_tree() -> void:
	remove_node_3d_gizmo_plugin(_gizmos)
	remove_import_plugin(_importer)
	_importer = null
	remove_export_plugin(_exporter)
	for button: Button in [_convert_button, _bake_button]:
		remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, button)
		button.free()


static func _make_button(text: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.theme_type_variation = &"FlatButton"
	button.visible = false
	button.pressed.connect(action)
	return button


static func _add_setting(key: String, default: Variant, hint: PropertyHint) -> void:
	if not ProjectSettings.has_setting(key):
		ProjectSettings.set_setting(key, default)
	ProjectSettings.set_initial_value(key, default)
	ProjectSettings.set_as_basic(key, true)
	ProjectSettings.add_property_info({"name": key, "type": typeof(default), "hint": hint})


static func _get_selected() -> Node:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	return nodes[0] if nodes.size() == 1 else null


func _show_buttons() -> void:
	_convert_button.visible = _get_selected() is CSGShape3D
	_bake_button.visible = _get_selected() is KerfWorld3D


func _reload_levels() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root:
		for level: Node in [root] + root.find_children("", "KerfLevel3D"):
			if level is KerfLevel3D:
				(level as KerfLevel3D)._reload_if_changed()


func _convert() -> void:
	var root := _get_selected() as CSGShape3D
	while root.get_parent() is CSGShape3D:
		root = root.get_parent()
	var obstacle := Converter.find_obstacle(root)
	if obstacle:
		push_warning("Kerf: " + obstacle)
		EditorInterface.get_editor_toaster().push_toast(obstacle, EditorToaster.SEVERITY_WARNING)
		return
	var converter := Converter.new(root)
	var history := get_undo_redo()
	history.create_action("Convert to Kerf", UndoRedo.MERGE_DISABLE, root)
	history.add_do_method(converter, &"apply")
	history.add_do_method(self, &"_select", converter.world)
	history.add_undo_method(converter, &"revert")
	history.add_undo_method(self, &"_select", root)
	history.commit_action()


func _select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)


# The world is hidden and stops colliding, so that the copy takes its place and it can be edited
# again later. A world that is the scene's root holds its copy, and is left as it is.
func _bake() -> void:
	var world := _get_selected() as KerfWorld3D
	var scene := EditorInterface.get_edited_scene_root()
	var texel_size: float = ProjectSettings.get_setting(TEXEL_SETTING, DEFAULT_TEXEL)
	var baked := world.bake(texel_size)
	var parent := world if world == scene else world.get_parent()
	var history := get_undo_redo()
	history.create_action("Bake Mesh", UndoRedo.MERGE_DISABLE, world)
	history.add_do_method(parent, &"add_child", baked, true)
	history.add_do_method(self, &"_give_to_scene", baked)
	history.add_do_reference(baked)
	history.add_undo_method(parent, &"remove_child", baked)
	if world == scene:
		baked.transform = Transform3D.IDENTITY
	else:
		for property: StringName in [&"visible", &"use_collision"]:
			history.add_do_property(world, property, false)
			history.add_undo_property(world, property, world.get(property))
	history.commit_action()


func _give_to_scene(node: Node) -> void:
	Baking.give_to(EditorInterface.get_edited_scene_root(), node)
