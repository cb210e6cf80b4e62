extends "case.gd"
# Each level in res://shared, imported and live.


func test_each_level_imports_and_can_be_cut() -> void:
	var images := RegEx.create_from_string("no image|nor for|edge-on")  # faults of the levels themselves
	for file in DirAccess.get_files_at("res://shared"):
		if not file.ends_with(".map"):
			continue
		var imported: Node3D = (load("res://shared/" + file) as PackedScene).instantiate()
		var level := make(KerfLevel3D, {"file": "res://shared/" + file}) as KerfLevel3D
		recorder.lines = Array(recorder.lines).filter(func(line: String) -> bool: return not images.search(line))
		check(level.get_triangle_count() > 0, file)
		check(imported.has_node(^"World/Solid/Shape1"), file)
		check_equal(imported.get_child_count(), level.get_entities().get_child_count())
		var volume := level.get_volume()
		print("volume of %s: %f" % [file, volume * 32 ** 3])
		var hit := {}
		for mesh in list_meshes(imported.get_node(^"World/Solid")):
			var faces := mesh.get_faces()
			for first in range(0, faces.size(), 3):
				var centre := (faces[first] + faces[first + 1] + faces[first + 2]) / 3.0
				var inside := centre - Plane(faces[first], faces[first + 1], faces[first + 2]).normal * 0.01
				if hit.is_empty() and level.contains_point(inside):
					hit["position"] = inside
		check(level.cut(SphereShape3D.new(), placed(hit["position"])), file)
		level.flush()
		check(not level.contains_point(hit["position"]) and level.get_volume() < volume, file)
		imported.free()
		level.free()
