@tool
extends RefCounted
# Makes the nodes of a level: its meshes, colliders, areas, lights and entities.

const Baking := preload("baking.gd")
const EntityKeys := preload("entity_keys.gd")
const LevelSource := preload("level_source.gd")
const Palette := preload("palette.gd")
const Contents := LevelSource.Contents

const SCENES_SETTING := "kerf/levels/entity_folder"
const DEFAULT_SCENES := "res://entities"

# As kerf_light_kind has them.
enum LightKind { NONE, POINT, SPOT, SUN }

# Each of these becomes one solid. They are kept apart so that a wall shows behind glass or water.
const LAYERS: Dictionary[String, Array] = {
	"Solid": [Contents.SOLID, Contents.CURVES],
	"SeeThrough": [Contents.SEE_THROUGH],
	"Clip": [Contents.CLIP],
	"Illusionary": [Contents.ILLUSIONARY],
	"Liquid": [Contents.LIQUID],
	"Trigger": [Contents.TRIGGER],
}

var has_collision := true
var has_lights := true
var texel_size := 0.0  # of lightmap coordinates, or 0 for none

var _source: LevelSource
var _static_entities: Array[int] = []


func _init(source: LevelSource) -> void:
	_source = source
	for index in source.entities.size():
		if source.entities[index]["is_static"]:
			_static_entities.append(index)


# Puts the solid part of the static world in a solid. Returns what is wrong, or nothing.
func copy_world(solid: KerfSolid, palette: Palette) -> String:
	return _copy(_static_entities, "Solid", solid, palette)


# With `has_world` off, what `copy_world` gives is left out.
func make(has_world: bool) -> Node3D:
	var root := Node3D.new()
	root.name = _source.path.get_file().get_basename().validate_node_name()
	var world := Node3D.new()
	world.name = "World"
	root.add_child(world)
	for layer in LAYERS:
		if has_world or layer != "Solid":
			_add_layer(world, _static_entities, layer)
	for index in _source.entities.size():
		var entity := _source.entities[index]
		var node := world if entity["is_static"] else _make_entity(index)
		if node != world:
			root.add_child(node)
		if node != world or not world.has_meta(&"keys"):
			node.set_meta(&"keys", entity["keys"])
		if "light" in entity and has_lights and node.scene_file_path.is_empty():
			_add_light(node, entity)
	return root


func _copy(entities: Array[int], layer: String, solid: KerfSolid, palette: Palette) -> String:
	for contents: int in LAYERS[layer]:
		for entity in entities:
			if not _source.copy_into(solid, palette, entity, contents):
				return solid.take_error()
	return ""


func _has_layer(entities: Array[int], layer: String) -> bool:
	for entity in entities:
		for contents: int in _source.entities[entity]["contents"]:
			if contents in LAYERS[layer]:
				return true
	return false


# A parent that is a collision object gets the shapes itself. Any other gets a child for them.
func _add_layer(parent: Node3D, entities: Array[int], layer: String) -> void:
	if not _has_layer(entities, layer):
		return
	var solid := KerfSolid.new()
	var palette := Palette.new()
	var fault := _copy(entities, layer, solid, palette)
	if fault:
		push_warning("Kerf: %s: %s: %s" % [_source.path, parent.name, fault])
	solid.update(0, 1 << 30)
	var read := solid.read_mesh(has_collision)
	var is_area := layer in ["Liquid", "Trigger"]
	var collides := has_collision and layer != "Illusionary"
	var holder := parent
	if parent is not CollisionObject3D or is_area and parent is not Area3D:
		holder = Node3D.new() if not collides else _make_collision_object(is_area)
		holder.name = layer
		parent.add_child(holder, true)
	var frame := Transform3D(Basis.IDENTITY, -parent.position)
	if layer not in ["Clip", "Trigger"]:
		Baking.add_meshes(holder, Baking.make_meshes(read, palette), frame, texel_size)
	if collides and holder is StaticBody3D:
		Baking.add_shape(holder as StaticBody3D, Baking.make_concave_shape(read), frame.origin)
	elif collides:
		Baking.add_convex_shapes(holder as CollisionObject3D, solid.read_convex_pieces(), frame)


static func _make_collision_object(is_area: bool) -> CollisionObject3D:
	if is_area:
		return Area3D.new()
	return StaticBody3D.new()


func _make_entity(index: int) -> Node3D:
	var entity := _source.entities[index]
	var class_text: String = entity["class"]
	var keys: Dictionary = entity["keys"]
	var node := _instantiate(class_text)
	var has_scene := node != null
	if not has_scene:
		node = _make_plain_entity(index)
	node.name = ("%s_%d" % [class_text if class_text else "entity", index]).validate_node_name()
	node.position = entity["origin"]
	if entity["contents"]:
		node.basis = Basis.IDENTITY  # its brushes are already in place
	else:
		var facing: Quaternion = entity["facing"]  # of +X, where Godot's forward is -Z
		node.quaternion = facing * Quaternion(Vector3.UP, -PI / 2.0)
	if has_scene:
		for fault in EntityKeys.apply(keys, node):
			push_warning("Kerf: %s: %s: %s" % [_source.path, node.name, fault])
	for layer in LAYERS:
		_add_layer(node, [index], layer)
	return node


func _make_plain_entity(index: int) -> Node3D:
	var contents: Array = _source.entities[index]["contents"]
	if contents.is_empty():
		return Marker3D.new()
	if has_collision and contents == [Contents.TRIGGER]:
		return Area3D.new()
	if has_collision and Contents.SOLID in contents:
		var body := AnimatableBody3D.new()
		body.sync_to_physics = false  # or it would not follow its parent
		return body
	return Node3D.new()


# The user's scene for a class, or null.
func _instantiate(class_text: String) -> Node3D:
	var folder: String = ProjectSettings.get_setting(SCENES_SETTING, DEFAULT_SCENES)
	for ending: String in [".tscn", ".scn"]:
		var path := folder.path_join(class_text + ending)
		if not class_text.is_valid_filename() or not ResourceLoader.exists(path, "PackedScene"):
			continue
		var scene := load(path) as PackedScene
		var state := PackedScene.GEN_EDIT_STATE_DISABLED
		if Engine.is_editor_hint():
			state = PackedScene.GEN_EDIT_STATE_INSTANCE
		var node := scene.instantiate(state) if scene else null
		if node is Node3D:
			return node
		push_warning("Kerf: %s is not a 3D scene, so it cannot stand for %s" % [path, class_text])
		if node:
			node.free()
	return null


func _add_light(parent: Node3D, entity: Dictionary) -> void:
	var described: Dictionary = entity["light"]
	var light: Light3D
	match described["kind"]:
		LightKind.SUN:
			light = DirectionalLight3D.new()
			light.shadow_enabled = true  # or it would shine through every roof
		LightKind.SPOT:
			light = SpotLight3D.new()
			(light as SpotLight3D).spot_angle = described["degrees"]
		_:
			light = OmniLight3D.new()
	if light is not DirectionalLight3D:
		var reach: float = described["range"]
		light.set_param(Light3D.PARAM_RANGE, reach)
		light.set_param(Light3D.PARAM_ATTENUATION, 2.0)  # the inverse square law
	var linear: Color = described["colour"]
	var direction: Vector3 = described["direction"]
	light.name = "Light"
	light.light_color = linear.linear_to_srgb()
	light.light_energy = described["energy"]
	if light is not OmniLight3D:
		var turn := Quaternion(Vector3.FORWARD, direction.normalized())
		light.quaternion = parent.quaternion.inverse() * turn
	parent.add_child(light, true)
