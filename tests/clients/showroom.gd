extends SceneTree
## The manual's picture: exports among Godot's own objects, saved to the file named after `--`.

const SIZE := Vector2i(1280, 600)
const PLINTH := Vector3(1.3, 0.7, 1.3)
## Each stone's scene, by its place along the row.
const STONES := {
	-3.3: "res://game-ruby/game-ruby.tscn",
	-1.3: "res://quick-diamond/quick-diamond.tscn",
	3.3: "res://traced-emerald/traced-emerald.tscn",
}

var _view := SubViewport.new()


func _initialize() -> void:
	_view.size = 2 * SIZE
	_view.msaa_3d = Viewport.MSAA_4X
	_view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	root.add_child(_view)
	await process_frame
	_add_camera_and_sun()
	_add_furniture()
	for x: float in STONES:
		_add_stone(STONES[x], x)
	_add_character()
	await process_frame
	_view.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var picture := _view.get_texture().get_image()
	picture.resize(SIZE.x, SIZE.y, Image.INTERPOLATE_LANCZOS)
	picture.save_png(OS.get_cmdline_user_args()[0])
	quit()


func _add_camera_and_sun() -> void:
	var camera := Camera3D.new()
	camera.fov = 26.0
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color("20242e")
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color("707888")
	_view.add_child(camera)
	camera.look_at_from_position(Vector3(0, 5, 8.4), Vector3(0, 0.85, 0))
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.light_energy = 0.6
	_view.add_child(sun)
	sun.look_at_from_position(Vector3(-2, 4, 3), Vector3.ZERO)


func _add_furniture() -> void:
	_add_solid(PlaneMesh.new(), Vector3.ZERO, Vector3.ONE * 20.0, Color("4a5264"))
	_add_solid(BoxMesh.new(), Vector3(0.2, 0.9, -1.6), Vector3(1.2, 1.8, 0.6), Color("b5714a"))
	_add_solid(SphereMesh.new(), Vector3(1.6, 0.35, 1.0), Vector3.ONE * 0.7, Color("e0b040"))
	var glass := Color(0.4, 0.8, 1.0, 0.3)
	_add_solid(BoxMesh.new(), Vector3(-2.2, 0.9, 1.2), Vector3(1.5, 1.8, 0.04), glass)


func _add_solid(mesh: Mesh, at: Vector3, size: Vector3, color: Color) -> void:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = color
	if color.a < 1.0:
		paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var solid := MeshInstance3D.new()
	solid.mesh = mesh
	solid.material_override = paint
	solid.position = at
	solid.scale = size
	_view.add_child(solid)


func _add_stone(scene: String, x: float) -> void:
	_add_solid(BoxMesh.new(), Vector3(x, PLINTH.y / 2.0, 0), PLINTH, Color("30343f"))
	var stone: MeshInstance3D = load(scene).instantiate()
	stone.scale_object_local(Vector3.ONE * 1.6 / stone.mesh.get_aabb().get_longest_axis_size())
	stone.position = Vector3(x, PLINTH.y + 0.8, 0)
	_view.add_child(stone)


func _add_character() -> void:
	var character: Node3D = load("res://drizzle/drizzle.tscn").instantiate()
	_view.add_child(character)
	character.set_process(false)
	character.position = Vector3(0.95, 0.01 - character.get_node("Shadow").position.y, 0)
