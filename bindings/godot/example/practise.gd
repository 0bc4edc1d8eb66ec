extends SceneTree
## Plays one run without a window, for `ac-processor practise` and `trial`.
## Its arguments are the knowledge, the seed and the recording to write.

const Court := preload("res://example/court.gd")
const BALLS: int = 30


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if arguments.size() != 3:
		printerr("After --, give the knowledge, the seed and the recording to write.")
		quit(2)
		return
	var court: Court = Court.new()
	var recorder: ActingRecorder = ActingRecorder.new()
	var agent: ActingAgent = ActingAgent.new()
	for node: Node in [court, recorder, agent]:
		root.add_child(node)
	recorder.folder = arguments[2].get_base_dir()
	recorder.prefix = arguments[2].get_file().get_basename()
	agent.knowledge = load(arguments[0])
	agent.reload_on_save = false
	agent.random_seed = arguments[1].to_int()
	agent.recorder = recorder
	court.restart(arguments[1].to_int())

	while court.balls < BALLS:
		var row: Dictionary = court.state()
		row["score"] = 0
		var answer: ActingAnswer = agent.decide(row)
		var move: String = answer.action if answer.kind == ActingAnswer.ACT else "stay"
		var caught_before: int = court.caught
		court.advance(move)
		# Each ball is a take, so its score is 0 until the frame in which it is caught.
		agent.report({"move": move, "score": court.caught - caught_before})

	recorder.stop()
	if agent.knowledge == null or DirAccess.rename_absolute(recorder.file, arguments[2]) != OK:
		quit(1)
		return
	print(JSON.stringify({"score": court.caught}))
	quit()
