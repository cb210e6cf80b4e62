extends SceneTree
# Runs the test_ methods of the scripts that are named after "--". An error or a warning that a test
# has not asked for fails it.

const Case := preload("case.gd")


func _initialize() -> void:
	var recorder := Case.Recorder.new()
	OS.add_logger(recorder)
	await process_frame
	if Engine.is_editor_hint():
		await EditorInterface.get_resource_filesystem().filesystem_changed
		await create_timer(0.5).timeout
	var failed := 0
	var ran := 0
	for file in OS.get_cmdline_user_args():
		var script: GDScript = load("res://tests/%s.gd" % file)
		for method in script.get_script_method_list():
			var test: String = method["name"]
			if not test.begins_with("test_"):
				continue
			var case: Case = script.new()
			case.recorder = recorder
			root.add_child(case)
			await case.call(test)
			await process_frame  # it may have ended within a signal of one of its nodes
			case.free()
			print("%s: %s" % ["FAILED" if recorder.lines else "passed", test])
			failed += int(not recorder.lines.is_empty())
			ran += 1
			recorder.lines.clear()
	OS.remove_logger(recorder)
	quit(1 if failed or not ran else 0)
