extends "case.gd"


func test_the_player_stands_and_shoots_the_tower_down() -> void:
	var demo := (load("res://demo.tscn") as PackedScene).instantiate()
	add_child(demo)
	var player: CharacterBody3D = demo.get_node(^"Player")
	await wait(30)
	check(player.is_on_floor())
	(player.get_node(^"Camera") as Camera3D).look_at(Vector3(-1, 2, -4))
	player.call(&"shoot", 1.2)
	(demo.get_node(^"Level") as KerfLevel3D).flush()
	await wait()
	check_equal(get_tree().get_node_count_in_group(&"rubble"), 1)
