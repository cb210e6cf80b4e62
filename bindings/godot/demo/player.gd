extends CharacterBody3D
# Walks through a level, and shoots holes in it.

const HELP := "WASD walks, Space jumps, the mouse buttons shoot. F5 saves, F9 restores, R repairs."
const SAVE_PATH := "user://damage.bin"
const SPEED := 5.0
const JUMP_SPEED := 5.0
const REACH := 100.0
const RADIANS_PER_PIXEL := 0.003

@export var level: KerfLevel3D

@onready var _camera: Camera3D = $Camera
@onready var _status: Label = $Status


func _ready() -> void:
	level.part_severed.connect(_on_part_severed)
	_return_to_start()


func _process(_delta: float) -> void:
	var longest: float = Performance.get_custom_monitor(&"Kerf/Longest frame")
	_status.text = "%s\n%d triangles. Kerf's longest frame lately took %.1f ms." % [
		HELP, level.get_triangle_count(), longest * 1000.0
	]


func _physics_process(delta: float) -> void:
	var wish := basis * Vector3(_read_axis(KEY_A, KEY_D), 0.0, _read_axis(KEY_W, KEY_S))
	velocity = wish.normalized() * SPEED + Vector3.UP * velocity.y + get_gravity() * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED
	move_and_slide()
	if position.y < -30.0:
		_return_to_start()


func _unhandled_input(event: InputEvent) -> void:
	var is_aiming := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if event is InputEventMouseMotion and is_aiming:
		var turn := (event as InputEventMouseMotion).relative * RADIANS_PER_PIXEL
		rotate_y(-turn.x)
		_camera.rotation.x = clampf(_camera.rotation.x - turn.y, -PI / 2.0, PI / 2.0)
	elif event is InputEventMouseButton and event.is_pressed():
		var button := (event as InputEventMouseButton).button_index
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		if is_aiming and button <= MOUSE_BUTTON_RIGHT:
			shoot(0.45 if button == MOUSE_BUTTON_LEFT else 1.2)
	elif event is InputEventKey and event.is_pressed():
		_obey((event as InputEventKey).physical_keycode)


func shoot(radius: float) -> void:
	var from := _camera.global_position
	var hit := level.cast_ray(from, from - _camera.global_basis.z * REACH)
	if hit:
		var blast := SphereShape3D.new()
		blast.radius = radius
		var at: Vector3 = hit["position"]
		level.cut(blast, Transform3D(Basis.IDENTITY, at))


func _obey(key: Key) -> void:
	match key:
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		KEY_F5:
			FileAccess.open(SAVE_PATH, FileAccess.WRITE).store_buffer(level.save_damage())
		KEY_F9 when FileAccess.file_exists(SAVE_PATH):
			get_tree().call_group(&"rubble", &"queue_free")
			level.restore_damage(FileAccess.get_file_as_bytes(SAVE_PATH))
		KEY_R:
			get_tree().call_group(&"rubble", &"queue_free")
			level.clear_damage()


func _on_part_severed(body: RigidBody3D) -> void:
	body.add_to_group(&"rubble")
	get_tree().create_timer(60.0).timeout.connect(body.queue_free)


func _return_to_start() -> void:
	global_transform = level.find_entities("info_player_start")[0].global_transform
	velocity = Vector3.ZERO


static func _read_axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
