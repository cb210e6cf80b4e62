@tool
extends RefCounted
# How native/extension.c starts the editor plugin. This loads no other script until it must, since
# those cannot be compiled while the library is still being loaded.

const PLUGIN := "res://addons/kerf/editor/plugin.gd"


static func start_below(hook: EditorPlugin) -> void:
	hook.add_child((load(PLUGIN) as GDScript).new() as Node)


static func add_importer_early() -> void:
	GDExtensionManager.extensions_reloaded.connect(_add_importer, CONNECT_ONE_SHOT)


static func _add_importer() -> void:
	load(PLUGIN).call(&"add_importer")
	_wait_for_help.call_deferred()


# On finding any extension, Godot remakes its help on a thread, and crashes if it quits before that
# is done, as `--import` does: godotengine/godot issue 111048. This call waits for the thread.
static func _wait_for_help() -> void:
	var script := load("res://addons/kerf/nodes/world.gd") as Script
	EditorInterface.get_script_editor().update_docs_from_script(script)
