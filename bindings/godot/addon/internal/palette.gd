@tool
extends RefCounted
# The kernel knows materials as 32-bit numbers. This gives the number of a Material, and back.

# Bits of a number. native/surfaces.h and <kerf/level.h> have the same.
const PASSABLE := 1 << 23
const PER_METRE := 1 << 29
const FLIPPED := 1 << 31
const INDEX_SHIFT := 2
const INDEX_MASK := 0x1FFFFF

# A number with this bit is a node's or a cut's, and one without it is a level's.
const OWN := 1 << 30

# Beside OWN. Cuts number their materials apart, since saved damage holds those numbers.
const OF_CUT := 1 << 22

var of_level: Dictionary[int, Material] = {}  # null for the sky, which is not drawn
var of_cuts: Array[Material] = []

# The nodes keep their own materials alive, so these are only instance ids. The first is null's.
var _ids: Array[int] = [0]
var _indices: Dictionary[int, int] = {0: 0}


static func index_in(number: int) -> int:
	return number >> INDEX_SHIFT & INDEX_MASK


func number_for_node(material: Material) -> int:
	var id := material.get_instance_id() if material else 0
	if id not in _indices:
		_indices[id] = _ids.size()
		_ids.append(id)
	return OWN | _indices[id] << INDEX_SHIFT


func number_for_cut(material: Material) -> int:
	if material not in of_cuts:
		of_cuts.append(material)
	return OWN | OF_CUT | of_cuts.find(material) << INDEX_SHIFT


func is_drawn(number: int) -> bool:
	return number & OWN or of_level.get(_without_hints(number), true) != null


func get_material(number: int) -> Material:
	if not number & OWN:
		return of_level.get(_without_hints(number))
	var index := index_in(number & ~OF_CUT)
	if number & OF_CUT:
		return of_cuts[index] if index < of_cuts.size() else null
	return instance_from_id(_ids[index]) as Material if index < _ids.size() else null


# Names a material for a later run: by its file, by its name in the level, or else by its number.
func identify(material: Material) -> Variant:
	if material == null:
		return null
	if material.resource_path.begins_with("res://"):
		return material.resource_path
	if of_level.find_key(material) != null:
		return StringName(material.resource_name)
	return number_for_node(material)


# The material that `identify` named, or null if there is no longer one.
func find(identity: Variant) -> Material:
	if identity is int:
		var number: int = identity
		return get_material(number)
	if identity is StringName:
		for material: Material in of_level.values():
			if material and material.resource_name == identity:
				return material
	elif identity is String:
		var path: String = identity
		if ResourceLoader.has_cached(path):  # the only way to one that is built into a scene
			return ResourceLoader.get_cached_ref(path) as Material
		if path.begins_with("res://") and ResourceLoader.exists(path, "Material"):
			return load(path) as Material
	return null


static func _without_hints(number: int) -> int:
	return number & ~(PASSABLE | PER_METRE | FLIPPED)
