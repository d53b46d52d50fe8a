@tool
extends ShaderMaterial
## Draws back faces itself and front faces in a next pass, which follows this material's parameters.

@export var front_faces: Shader:
	set = _set_front_faces

var _front: ShaderMaterial = ShaderMaterial.new()
var _parameters: Array[StringName] = []


func _init() -> void:
	# Nothing tells a material that set_shader_parameter has been called.
	RenderingServer.frame_pre_draw.connect(_share_parameters)


func _validate_property(property: Dictionary) -> void:
	# Neither shown nor saved, and a duplicate makes its own.
	if property.name == "next_pass":
		property.usage = PROPERTY_USAGE_NONE


func _set_front_faces(value: Shader) -> void:
	front_faces = value
	_front.shader = value
	next_pass = _front
	_parameters.clear()
	if value != null:
		for uniform: Dictionary in value.get_shader_uniform_list():
			_parameters.append(StringName(uniform.name))


func _share_parameters() -> void:
	for parameter: StringName in _parameters:
		var value: Variant = get_shader_parameter(parameter)
		if not is_same(value, _front.get_shader_parameter(parameter)):
			_front.set_shader_parameter(parameter, value)
