extends "case.gd"
# These run in the editor.

const Baking := preload("res://addons/kerf/internal/baking.gd")
const Handles := preload("res://addons/kerf/editor/handles.gd")


func open_scene(root: Node3D, path: String) -> Node3D:
	Baking.give_to(root, root)
	root.name = "Root"
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, path)
	EditorInterface.open_scene_from_path(path)
	await wait()
	return EditorInterface.get_edited_scene_root()


func press(text: String, selected: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(selected)
	await wait()
	for button: Button in EditorInterface.get_base_control().find_children("", "Button", true, false):
		if button.text == text:
			check(button.visible, text)
			button.pressed.emit()
			break
	await wait()


func get_history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(EditorInterface.get_edited_scene_root()))


func test_converting_and_baking_can_be_undone_and_saved() -> void:
	var root := Node3D.new()
	var wall := make(CSGBox3D, {"name": "Wall", "size": Vector3(4, 2, 1)}, root)
	make(CSGBox3D, {"name": "Hole", "size": Vector3(1, 1, 2), "operation": 2}, wall)
	make(Marker3D, {"name": "Mark"}, wall)
	root = await open_scene(root, "res://convert.tscn")
	await press("Convert to Kerf", root.get_node(^"Wall/Hole"))
	check_volume(root.get_node(^"Wall") as KerfWorld3D, 7.0)
	get_history().undo()
	check(root.get_node(^"Wall/Hole") is CSGBox3D and root.get_node(^"Wall/Mark").owner == root)
	get_history().redo()
	await press("Bake Mesh", root.get_node(^"Wall"))
	get_history().undo()
	check(not root.has_node(^"WallBaked") and (root.get_node(^"Wall") as Node3D).visible)
	get_history().redo()
	EditorInterface.save_scene_as("res://converted.tscn", false)
	var saved := (load("res://converted.tscn") as PackedScene).instantiate()
	add_child(saved)
	check_volume(saved.get_node(^"Wall") as KerfWorld3D, 7.0)
	check(saved.find_child("Mark") is Marker3D)
	check_near(drawn_volume(saved.get_node(^"WallBaked")), 7.0)


func test_a_handle_resizes_a_box_and_is_undone() -> void:
	var root := KerfWorld3D.new()
	add_box(root, Vector3.ONE)
	var world := await open_scene(root, "res://handle.tscn") as KerfWorld3D
	var box := world.get_child(0) as KerfBox3D
	check_equal(box.get_gizmos().size(), 1)
	var handles := Handles.new(box)
	handles.drag(0, Vector3(2.5, 0, 5), Vector3.FORWARD, 0.0)
	await wait()
	check_near(drawn_volume(world), 3.0, 0.01)
	check_near(box.position.x, 1.0, 0.01)
	handles.commit(0, EditorInterface.get_editor_undo_redo())
	get_history().undo()
	await wait()
	check_near(drawn_volume(world), 1.0)
	check_equal(box.position, Vector3.ZERO)


func test_an_open_level_follows_its_file() -> void:
	var root := KerfLevel3D.new()
	root.file = "res://maps/room.map"
	var level := await open_scene(root, "res://level.tscn") as KerfLevel3D
	check_volume(level, 76.0)
	var text := FileAccess.get_file_as_string(level.file).replace(" 96 )", " 128 )")
	await get_tree().create_timer(1.1).timeout  # Godot reads a file's time in whole seconds
	FileAccess.open(level.file, FileAccess.WRITE).store_string(text)
	EditorInterface.get_resource_filesystem().scan_sources()
	await level.loaded
	check_volume(level, 80.0)
