extends SceneTree
## ac-ffi/examples/sequence.rs, in GDScript. Arguments after `--`: knowledge, and a variant.

const POSES: Array[String] = ["stand", "lean", "punch", "crouch"]
const MOVES: Array[String] = ["jab", "back", "block", "kick"]

var _dice: int = 1
var _agent: ActingAgent
var _row: Dictionary = {
	"round": null, "self_x": null, "opp_x": null, "opp_pose": null, "on_ropes": null, "move": null
}


func _initialize() -> void:
	var variant: String = OS.get_cmdline_user_args()[1]
	var stored: ActingKnowledge = load(OS.get_cmdline_user_args()[0])
	var live: ActingKnowledge = stored.to_live(_row, {"window": 200})
	var lines: PackedStringArray = []
	_agent = _new_agent(stored, 7)
	for turn: int in 10000:
		if turn == 5000:
			_agent.knowledge = live
		_row["round"] = floori(turn / 500.0)
		_row["self_x"] = _roll(40)
		_row["opp_x"] = _roll(120) + 0.5
		_row["opp_pose"] = POSES[_roll(4)]
		_row["on_ropes"] = _roll(8) == 0
		_steer(_roll(40))
		if variant == "trace":
			_agent.explain(_row)
		elif variant == "snapshot" and turn % 7 == 0:
			_hand_over()
		lines.append(_play())
		if turn >= 5000:
			_agent.reward(_roll(3) - 1)
			_row["move"] = MOVES[_roll(4)]
			live.observe(_row)
		if turn == 7500:
			live.edit("[[edit]]\nban = 'action = hook'")
	print("\n".join(lines))
	_agent.free()
	quit()


func _roll(sides: int) -> int:
	_dice = (_dice * 1664525 + 1013904223) & 0xffffffff
	return (_dice >> 16) % sides


func _new_agent(knowledge: ActingKnowledge, random_seed: int) -> ActingAgent:
	var agent: ActingAgent = ActingAgent.new()
	agent.knowledge = knowledge
	agent.random_seed = random_seed
	agent.start(_row)
	return agent


func _steer(happening: int) -> void:
	if happening == 0:
		_agent.set_legal(MOVES)
	elif happening == 1:
		_agent.heaviest = true
	elif happening == 2:
		_agent.reset()
	elif happening < 10:
		_agent.allow_all()
	elif happening < 20:
		_agent.heaviest = false
	elif happening == 20:
		_agent.set_difficulty(3, 0.25)
	elif happening < 24:
		_agent.override_difficulty = false


func _hand_over() -> void:
	var fresh: ActingAgent = _new_agent(_agent.knowledge, 99)
	fresh.decide(_row)
	fresh.restore(_agent.snapshot())
	_agent.free()
	_agent = fresh


func _play() -> String:
	var answer: ActingAnswer = _agent.decide(_row)
	var bits: int = 0
	if answer.parameters.has("self_x"):
		var stick: float = answer.parameters["self_x"]
		bits = PackedFloat64Array([stick]).to_byte_array().decode_s64(0)
		# As text, since a float that happens to fit 32 bits would be shortened.
		_row["self_x"] = JSON.stringify(stick, "", false, true)
	_row["move"] = answer.action.get_slice("+", 0) if answer.kind == ActingAnswer.ACT else "idle"
	_agent.report(_row)
	_agent.interrupt()
	return "%d,%s,%d,%d,%x" % [answer.kind, answer.action, answer.duration, answer.level, bits]
