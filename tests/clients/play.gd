extends SceneTree
## Prints how far an imported character's arm has turned, and its face, at two moments of its wave.


func _initialize() -> void:
	var model: Node3D = load("res://rigged/sprout.glb").instantiate()
	root.add_child(model)
	await process_frame
	var player: AnimationPlayer = model.find_child("AnimationPlayer")
	var skeleton: Skeleton3D = model.find_child("Skeleton3D")
	var face: MeshInstance3D = model.find_child("Face")
	player.play("wave")
	for seconds: float in [0.0, 0.74]:
		player.seek(seconds, true)
		var expressions: Array[String] = []
		for index: int in face.get_blend_shape_count():
			if face.get_blend_shape_value(index) > 0.5:
				expressions.append(face.mesh.get_blend_shape_name(index))
		var turn := skeleton.get_bone_pose_rotation(skeleton.find_bone("arm"))
		var facts: Dictionary = {
			"arm_deg": rad_to_deg(turn.get_angle()),
			"expressions": expressions,
			"face_lods": _lod_errors(face),
			"skin_lods": _lod_errors(model.find_child("Skin")),
		}
		print(JSON.stringify(facts))
	quit()


## Godot changes to a LOD once this length is smaller than a pixel.
func _lod_errors(part: MeshInstance3D) -> Array:
	var lods: Array = RenderingServer.mesh_get_surface(part.mesh.get_rid(), 0).get("lods", [])
	return lods.map(func(lod: Dictionary) -> float: return lod.edge_length)
