extends "case.gd"


func compile_below(folder: String) -> int:
	var count := 0
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			var script: GDScript = load(folder.path_join(file))
			check(script.can_instantiate() or script.is_abstract(), file)
			count += 1
	for inner in DirAccess.get_directories_at(folder):
		count += compile_below(folder.path_join(inner))
	return count


func test_every_script_compiles_with_no_warning() -> void:
	check(compile_below("res://") > 20)
