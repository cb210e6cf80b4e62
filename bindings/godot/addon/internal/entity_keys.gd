@tool
extends RefCounted
# Sets the variables of a node's script from an entity's keys, which are all text.


# Returns a line for each key whose value does not suit its variable. Godot's own properties are
# left alone, since keys such as "scale" and "script" mean something else in a level.
static func apply(keys: Dictionary, node: Node) -> PackedStringArray:
	var faults := PackedStringArray()
	var script: Script = node.get_script()
	if script == null:
		return faults
	for property in script.get_script_property_list():
		var key: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and key in keys:
			var text: String = keys[key]
			var type: Variant.Type = property["type"]
			var value: Variant = _convert(text, type)
			if value == null:
				faults.append('%s is "%s", which is no %s' % [key, text, type_string(type)])
			else:
				node.set(key, value)
	return faults


# Null if the text cannot stand for that type.
static func _convert(text: String, type: Variant.Type) -> Variant:
	if type in [TYPE_NIL, TYPE_STRING]:
		return text
	if type in [TYPE_STRING_NAME, TYPE_NODE_PATH]:
		return type_convert(text, type)
	if type == TYPE_BOOL and text.to_lower() in ["true", "false"]:
		return text.to_lower() == "true"
	var numbers := PackedFloat64Array()
	for word in text.split(" ", false):
		if not word.is_valid_float():
			return null
		numbers.append(word.to_float())
	match [type, numbers.size()]:
		[TYPE_BOOL, 1], [TYPE_INT, 1], [TYPE_FLOAT, 1]:
			return type_convert(numbers[0], type)
		[TYPE_VECTOR2, 2], [TYPE_VECTOR2I, 2]:
			return type_convert(Vector2(numbers[0], numbers[1]), type)
		[TYPE_VECTOR3, 3], [TYPE_VECTOR3I, 3]:
			return type_convert(Vector3(numbers[0], numbers[1], numbers[2]), type)
		[TYPE_COLOR, 3]:
			var most := 255.0 if Array(numbers).max() > 1.0 else 1.0  # editors write either
			return Color(numbers[0] / most, numbers[1] / most, numbers[2] / most)
	return null
