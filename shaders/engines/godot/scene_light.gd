extends Node
## Hands a directional light to the Glisten material of its parent mesh.

## Left empty, the first one in the scene is taken.
@export var light: DirectionalLight3D


func _ready() -> void:
	var found: Array[Node] = get_viewport().find_children("*", "DirectionalLight3D", true, false)
	if light == null and not found.is_empty():
		light = found[0]


func _process(_delta: float) -> void:
	if light == null:
		return
	var material: ShaderMaterial = (get_parent() as MeshInstance3D).material_override
	var color: Color = light.light_color.srgb_to_linear() * light.light_energy
	material.set_shader_parameter("to_light", light.global_basis.z)
	material.set_shader_parameter("light_color", color.linear_to_srgb())
