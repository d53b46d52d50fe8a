extends SceneTree
## Photographs each model that res://shots.json lists, into the folder named after `--`.
## models.test.js describes a shot.


func _initialize() -> void:
	var shots: Array = JSON.parse_string(FileAccess.get_file_as_string("res://shots.json"))
	for index: int in shots.size():
		await _photograph(shots[index], "%s/%d.png" % [OS.get_cmdline_user_args()[0], index])
	quit()


func _photograph(shot: Dictionary, file: String) -> void:
	var view := SubViewport.new()
	view.size = Vector2i.ONE * int(shot.side)
	view.own_world_3d = true
	view.msaa_3d = Viewport.MSAA_4X
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	await process_frame
	_add_camera(view, shot)
	if shot.has("model"):
		var model: Node3D = load("res://" + shot.model).instantiate()
		model.scale = Vector3.ONE * shot.scale
		view.add_child(model)
		if shot.has("swap"):
			_swap(model.find_child(shot.swap))
		if shot.has("clip"):
			var player: AnimationPlayer = model.find_child("AnimationPlayer")
			player.play(shot.clip, -1, 0.0)
			player.seek(shot.seconds, true)
	for frame: int in 3:
		await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_png(file)
	view.queue_free()


## Gives a prop another mesh, as a game would: here a magenta club.
func _swap(prop: MeshInstance3D) -> void:
	var club := CapsuleMesh.new()
	club.radius = 0.09
	club.height = 1.0
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color.MAGENTA
	club.material = paint
	prop.mesh = club


func _add_camera(view: SubViewport, shot: Dictionary) -> void:
	var panorama := PanoramaSkyMaterial.new()
	panorama.panorama = load("res://" + shot.godot_sky)
	var camera := Camera3D.new()
	camera.fov = shot.fov
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = Sky.new()
	camera.environment.sky.sky_material = panorama
	camera.environment.sky.radiance_size = Sky.RADIANCE_SIZE_128
	view.add_child(camera)
	camera.look_at_from_position(_vector(shot.eye), _vector(shot.target))


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
