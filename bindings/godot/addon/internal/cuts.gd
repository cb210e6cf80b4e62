@tool
extends RefCounted
# The cuts that a game has made in a KerfSolid: making, saving and restoring them.
#
# Saved damage is SIGNATURE, a byte for the version, the MD5 hash of the rest, and then a Dictionary
# in Godot's binary form. "cuts" is the kernel's damage, "materials" has what Palette.identify gave
# for each of the cuts' materials, and "models" has the surfaces and `is_on_grid` of each model.

const Palette := preload("palette.gd")
const Shape := preload("shape.gd")

const SIGNATURE := "KERFCUTS"
const VERSION := 1
const HASH_START := 9
const BODY_START := 25
const AFTER_ALL_CUTS := -1  # native/edits.c has the same

var unsearched: Array[int] = []  # cutters that may have severed something

var _solid: KerfSolid
var _palette: Palette
var _models: Array[Shape] = []


func _init(solid: KerfSolid, palette: Palette) -> void:
	_solid = solid
	_palette = palette


# Returns what is wrong, or nothing. The first material is the shape's, and the rest its sides'.
func add(shape: Shape, frame: Transform3D, materials: Array[Material], smooth: float) -> String:
	if shape.fault:
		return shape.fault
	if shape.kind == Shape.Kind.GROUP:
		return "it has no shape"
	if _has_shear(frame.basis):  # as a turned cut has, in a world that is stretched
		var own := materials if shape.model else materials.slice(0, 1)
		return add(shape.transformed(frame.basis), Transform3D(Basis.IDENTITY, frame.origin), own, smooth)
	var numbers := PackedInt64Array(materials.map(_palette.number_for_cut))
	var id := _solid.put(
		0, 0, AFTER_ALL_CUTS, KerfBrush3D.Operation.OPERATION_SUBTRACTION, shape.kind, shape.values,
		shape.model, frame, numbers, smooth, 0
	)
	if id == 0:
		return _solid.take_error()
	if shape.model and shape not in _models:
		_models.append(shape)
	unsearched.append(id)
	return ""


func save() -> PackedByteArray:
	var models: Array[Array] = []
	for shape in _models:
		models.append([shape.surfaces, shape.is_on_grid])
	var materials := _palette.of_cuts.map(_palette.identify)
	var body := var_to_bytes({"cuts": _solid.write_cuts(), "materials": materials, "models": models})
	return SIGNATURE.to_ascii_buffer() + PackedByteArray([VERSION]) + _hash(body) + body


# Returns what is wrong, and has then changed nothing. No bytes stand for no cuts.
func restore(bytes: PackedByteArray) -> String:
	if bytes.is_empty():
		return _replace([], [], [])
	if bytes.size() <= BODY_START or bytes.slice(0, HASH_START - 1) != SIGNATURE.to_ascii_buffer():
		return "the bytes are not saved damage"
	if bytes[HASH_START - 1] != VERSION:
		return "the damage was saved by a later release of Kerf"
	var body := bytes.slice(BODY_START)
	var saved: Variant = null
	if bytes.slice(HASH_START, BODY_START) == _hash(body):
		saved = bytes_to_var(body)
	if not _is_well_formed(saved):
		return "the saved damage is corrupt"
	var models: Array[Shape] = []
	for model: Array in saved["models"]:
		var surfaces: Array[Array] = Array(model[0] as Array, TYPE_ARRAY, &"", null)
		models.append(Shape.of_surfaces(surfaces, model[1] == true))
	var materials: Array[Material] = []
	for identity: Variant in saved["materials"]:
		materials.append(_palette.find(identity))
	var cuts: PackedByteArray = saved["cuts"]
	return _replace(cuts, models, materials)


func _replace(cuts: PackedByteArray, models: Array[Shape], materials: Array[Material]) -> String:
	var prepared := models.map(func(shape: Shape) -> KerfModel: return shape.model)
	if not _solid.read_cuts(cuts, prepared):
		return _solid.take_error()
	_models = models
	_palette.of_cuts = materials
	unsearched.clear()
	return ""


static func _has_shear(basis: Basis) -> bool:
	for axis in 3:
		if absf(basis[axis].normalized().dot(basis[(axis + 1) % 3].normalized())) > 1e-5:
			return true
	return false


static func _is_well_formed(saved: Variant) -> bool:
	if saved is not Dictionary:
		return false
	var entries: Dictionary = saved
	return (
		entries.get("cuts") is PackedByteArray
		and entries.get("materials") is Array
		and entries.get("models") is Array
	)


static func _hash(bytes: PackedByteArray) -> PackedByteArray:
	var context := HashingContext.new()
	context.start(HashingContext.HASH_MD5)
	context.update(bytes)
	return context.finish()
