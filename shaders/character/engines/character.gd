extends Node3D
## Plays a Glisten character's clips and expressions, and keeps its shadow under it.

## Keeps the shadow clear of a floor at the character's feet.
const SHADOW_LIFT: float = 0.002

@export var motion: JSON

var _clip: Dictionary = {}
var _picks: Array = []
var _time: float = 0.0

@onready var _body: MeshInstance3D = $Stance/Body
@onready var _shadow: MeshInstance3D = $Shadow


func _ready() -> void:
	_body.material_override = _body.material_override.duplicate()
	_shadow.material_override = _shadow.material_override.duplicate()
	play(motion.data.playing)


func _process(delta: float) -> void:
	_time += delta
	var share: float = _time / _clip.seconds
	var frames: Array = _clip.frames
	var at: float = (fmod(share, 1.0) if _clip.looped else minf(share, 1.0)) * (frames.size() - 1)
	_show(frames[floori(at)], frames[ceili(at)], fmod(at, 1.0))


## Starts a clip. An unknown name gives the rest pose.
func play(clip_name: String) -> void:
	_time = 0.0
	_clip = {"frames": [motion.data.rest], "seconds": 1.0, "looped": false}
	for clip: Dictionary in motion.data.clips:
		if clip.name == clip_name:
			_clip = clip


## Holds an expression, whatever the clip shows. An unknown name gives the face back to the clip.
func set_expression(expression_name: String) -> void:
	_picks = []
	for expression: Dictionary in motion.data.expressions:
		if expression.name == expression_name:
			_picks = expression.picks


func _blend(from: Array, to: Array, share: float) -> PackedFloat32Array:
	var blended: PackedFloat32Array = PackedFloat32Array()
	for index: int in from.size():
		blended.append(lerpf(from[index], to[index], share))
	return blended


func _show(from: Dictionary, to: Dictionary, share: float) -> void:
	var body: PackedFloat32Array = _blend(from.body, to.body, share)
	_body.position = Vector3(body[0], body[1], body[2])
	_body.quaternion = Quaternion(body[3], body[4], body[5], body[6]).normalized()
	_body.scale = Vector3(body[7], body[8], body[9])

	var pose: PackedFloat32Array = _blend(from.pose, to.pose, share)
	pose.append_array(from.picks if _picks.is_empty() else _picks)
	pose.append(0.0)
	(_body.material_override as ShaderMaterial).set_shader_parameter("pose_rows", pose)

	var shadow: PackedFloat32Array = _blend(from.shadow, to.shadow, share)
	var decal: StandardMaterial3D = _shadow.material_override
	_shadow.position = Vector3(shadow[0], shadow[1] + SHADOW_LIFT, shadow[2])
	_shadow.scale = Vector3.ONE * maxf(shadow[3], 0.001)
	decal.albedo_color.a = shadow[4]
