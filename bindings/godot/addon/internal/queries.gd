@tool
extends RefCounted
# Rays and sweeps against a KerfSolid, in global coordinates. `frame` is that of its world.

const Palette := preload("palette.gd")

# As kerf_query_kind has them.
enum Kind { SPHERE, CAPSULE, BOX }


static func cast_ray(
	solid: KerfSolid, palette: Palette, frame: Transform3D, from: Vector3, to: Vector3
) -> Dictionary:
	var inverse := frame.affine_inverse()
	return _translate(solid.cast(inverse * from, inverse * to), palette, frame)


static func can_sweep(shape: Shape3D) -> bool:
	return shape is SphereShape3D or shape is CapsuleShape3D or shape is BoxShape3D


static func sweep(
	solid: KerfSolid,
	palette: Palette,
	frame: Transform3D,
	shape: Shape3D,
	start: Transform3D,
	motion: Vector3
) -> Dictionary:
	var kind := Kind.BOX
	var size: Vector3
	if shape is SphereShape3D:
		kind = Kind.SPHERE
		size = Vector3((shape as SphereShape3D).radius, 0.0, 0.0)
	elif shape is CapsuleShape3D:
		var capsule := shape as CapsuleShape3D
		kind = Kind.CAPSULE
		size = Vector3(capsule.radius, capsule.height / 2.0 - capsule.radius, 0.0)
	else:
		size = (shape as BoxShape3D).size
	var inverse := frame.affine_inverse()
	return _translate(solid.sweep(kind, size, inverse * start, inverse.basis * motion), palette, frame)


static func _translate(hit: Dictionary, palette: Palette, frame: Transform3D) -> Dictionary:
	if hit.is_empty():
		return hit
	var position: Vector3 = hit["position"]
	var normal: Vector3 = hit["normal"]
	var number: int = hit["material"]
	var owner: int = hit["brush"]
	return {
		"position": frame * position,
		"normal": (frame.basis.inverse().transposed() * normal).normalized(),
		"fraction": hit["fraction"],
		"material": palette.get_material(number),
		"brush": instance_from_id(owner) if owner != 0 else null,
	}
