extends SceneTree
## What the sequence and the example leave out: values, reloading, and every kind of error.

const PROFILE: String = """
recording = { action = "move", rows = "decisions", parameters = "force" }
attribute = [{ name = "x", from = "at_x", cuts = [0.7] }]
confidence = [{ abstraction = 0, chain = true }, { abstraction = 0 }]
character = [{ name = "boss", phase = [{ name = "far", when = "x >= 0.7" }] }]
"""
const KICK: String = "蹴り"
const FILE: String = "user://übung.ac"
const NEAR: Dictionary = {"at": Vector2(0.5, 0.0)}
const FAR: Dictionary = {"at": Vector2(0.9, 0.0)}

var _log: Errors = Errors.new()
var _failures: int = 0
var _changes: int = 0


class Errors:
	extends Logger
	var lines: PackedStringArray = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		lines.append(code + rationale)


func _initialize() -> void:
	OS.add_logger(_log)
	_write("user://profile.toml", PROFILE)
	var knowledge: ActingKnowledge = _learn("first", ["back", KICK, "jab"])
	_check_recording()
	_check_deciding(knowledge)
	_check_characters(knowledge)
	_check_live(knowledge)
	_check_threads(knowledge)
	_expect(_log.lines.is_empty(), "no error so far")
	_check_errors(knowledge)
	await _check_reloading(knowledge)
	_expect(_log.lines.is_empty(), "no other error")
	OS.remove_logger(_log)
	if _failures == 0:
		print("The interface passes")
	quit(_failures)


func _expect(holds: bool, what: String) -> void:
	if not holds:
		_failures += 1
		print("FAILED: expected ", what)


func _expect_error(failed: bool, words: String) -> void:
	_expect(failed and "\n".join(_log.lines).contains(words), "an error with: " + words)
	_log.lines.clear()


func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _recorder(folder: String) -> ActingRecorder:
	var recorder: ActingRecorder = ActingRecorder.new()
	recorder.folder = folder
	root.add_child(recorder)
	return recorder


func _agent(knowledge: ActingKnowledge) -> ActingAgent:
	var agent: ActingAgent = ActingAgent.new()
	agent.knowledge = knowledge
	agent.heaviest = true
	root.add_child(agent)
	return agent


## The first move is made near, and the others far.
func _learn(folder: String, moves: Array[String]) -> ActingKnowledge:
	var recorder: ActingRecorder = _recorder("user://" + folder)
	for place: int in moves.size():
		recorder.record((NEAR if place == 0 else FAR).merged({"move": moves[place], "force": 0.1}))
	return ActingKnowledge.learn("user://profile.toml", [recorder.folder], "Zoë")


func _check_recording() -> void:
	var recorder: ActingRecorder = _recorder("user://deep/er")
	var at: Vector3 = Vector3(0.7, -0.1, 3.0)
	recorder.record({"at": at, "x": at.x, "fine": 0.1234567890123, "cell": Vector2i(1, 2)})
	recorder.record({&"X": 9007199254740993, "at": null, "fine": true})
	recorder.enabled = false
	recorder.record({"x": 1})
	recorder.enabled = true
	recorder.record({"x": 1700000128.0, "fine": &"a,b"})
	var lines: Array[String] = [
		"at_x,at_y,at_z,x,fine,cell_x,cell_y",
		"0.7,-0.1,3,0.7,0.1234567890123,1,2",
		",,,9007199254740993,true,1,2",
		',,,1700000128,"a,b",1,2\n',
	]
	_expect(FileAccess.get_file_as_string(recorder.file) == "\n".join(lines), "each value")
	recorder.stop()
	recorder.record({"other": 1})
	_expect(recorder.file == "user://deep/er/play-0002.csv", "a second file")


func _check_deciding(knowledge: ActingKnowledge) -> void:
	var agent: ActingAgent = _agent(knowledge)
	agent.recorder = _recorder("user://agent")
	agent.set_legal([KICK])
	var on_the_cut: Dictionary[String, Vector2] = {"at": Vector2(0.7, 0.0)}
	_expect(agent.explain(on_the_cut).begins_with(KICK + " for 1 frame"), "an explanation")
	var answer: ActingAnswer = agent.decide(on_the_cut)
	_expect(answer.action == KICK, "the one legal action, from the bin that starts at 0.7")
	_expect(answer.parameters == {"force": 0.1}, "its parameter")
	agent.report({"move": KICK})
	_expect(FileAccess.get_file_as_string(agent.recorder.file).contains("ac_choice"), "marks")
	agent.recorder.free()
	_expect(agent.report({"move": KICK}) == OK, "a freed recorder to be passed over")
	_expect(agent.recorder == null, "no recorder after it is freed")
	_expect(agent.interrupt_after(3) == OK, "an interruption")
	_expect(agent.decide(NEAR).kind == ActingAnswer.NONE, "no answer where nothing is legal")

	var copy: ActingKnowledge = knowledge.duplicate()
	_expect(copy.get_step_count() == 3, "a copy to have the steps")
	_expect(copy.edited("[[edit]]\nremove = 'action = jab'").get_step_count() == 2, "an edit")


func _check_live(knowledge: ActingKnowledge) -> void:
	var row: Dictionary = NEAR.merged({"move": "duck", "force": 1})
	var live: ActingKnowledge = knowledge.to_live(row, {"trainer": "Ana", "reach": 1})
	live.observe(row)
	live.end_take()
	live.reload(knowledge)
	_expect(live.get_step_count() == 4, "an observed step")
	live.reset()
	live.freeze(true)
	live.observe(row)
	live.end_take()
	_expect(live.reload(live) == OK and live.get_step_count() == 3, "nothing learned when frozen")


func _check_threads(knowledge: ActingKnowledge) -> void:
	knowledge.save("user://threaded.ac")
	ResourceLoader.load_threaded_request("user://threaded.ac")
	var loaded: ActingKnowledge = ResourceLoader.load_threaded_get("user://threaded.ac")
	_expect(loaded.bytes == knowledge.bytes, "loading on another thread")


func _check_characters(knowledge: ActingKnowledge) -> void:
	var agent: ActingAgent = _agent(knowledge)
	agent.character = knowledge.get_characters()[0]
	agent.decide(FAR)
	_expect(agent.get_phase() == "far", "the character's phase")
	var saved: PackedByteArray = agent.snapshot()
	agent.character = ""
	agent.decide(FAR)
	_expect(agent.get_phase() == "", "no phase without a character")
	agent.restore(saved)
	_expect(agent.character == "boss" and agent.get_phase() == "far", "the character of a snapshot")


func _check_errors(knowledge: ActingKnowledge) -> void:
	var agent: ActingAgent = _agent(null)
	_expect_error(agent.decide(NEAR).kind == ActingAnswer.NONE, "has no knowledge")
	agent.knowledge = ActingKnowledge.new()
	_expect_error(agent.report(NEAR) == FAILED, "blank")
	agent.knowledge = knowledge
	_expect_error(agent.snapshot().is_empty(), "call `start`")
	_expect_error(agent.start({"at_z": 1}) == FAILED, "no column `at_x`")
	_expect(agent.start(NEAR) == OK, "a start after a failed one")
	_expect_error(agent.report({"mvoe": "jab"}) == FAILED, "`move`")
	_expect_error(agent.decide({"at_x": "far"}).action == "", "far")
	_expect_error(agent.set_difficulty(0, 2.0) == FAILED, "mistakes")
	_expect_error(agent.set_difficulty(-1, 0.0) == FAILED, "reaction")
	_expect_error(agent.restore([1, 2, 3]) == FAILED, "snapshot")
	_expect_error(agent.reward(1.0) == 0, "not live")
	_expect_error(knowledge.to_live(NEAR, {"windw": 1}) == null, "`window`")
	_expect_error(knowledge.edited("[[edit]]\nremove = 'y = 1'") == null, "`y`")
	_expect_error(knowledge.save("user://profile.toml") == FAILED, "not a knowledge file")
	_expect_error(ActingKnowledge.learn("user://absent.toml", []) == null, "absent.toml")
	_expect_error(ActingKnowledge.learn("user://profile.toml", ["user://no.csv"]) == null, "no.csv")
	_write("user://damaged.ac", "ACTGRAPH, then damage")
	_expect_error(load("user://damaged.ac") == null, "ActingKnowledge: user://damaged.ac: ")

	var recorder: ActingRecorder = _recorder("user://profile.toml")
	_expect_error(recorder.record(NEAR) == FAILED, "cannot create")
	recorder.folder = "user://errors"
	_expect_error(recorder.record({}) == FAILED, "empty")
	_expect_error(recorder.record({"x": 1, "x ": 2}) == FAILED, "both called")
	_expect_error(recorder.record({"x": {}, "y": 2}) == FAILED, "Dictionary")
	_expect(FileAccess.get_file_as_string(recorder.file) == "x,y\n,2\n", "the rest of that row")


func _check_reloading(knowledge: ActingKnowledge) -> void:
	knowledge.save(FILE)
	var agent: ActingAgent = _agent(load(FILE))
	var other: ActingAgent = _agent(load(FILE))
	other.knowledge.changed.connect(func() -> void: _changes += 1)
	agent.report({"at": NEAR["at"], "move": agent.decide(NEAR).action})

	_write(FILE, "ACTGRAPH, then damage")
	await _play_until(other, func() -> bool: return not _log.lines.is_empty())
	_expect_error(other.decide(NEAR).action == "back", "übung.ac")

	# Here `hook` is the heaviest far action, but `duck` is the one that follows `back`.
	_learn("second", ["back", "duck", "hook", "hook"]).save(FILE)
	await _play_until(other, func() -> bool: return _changes == 1)
	_expect(agent.decide(FAR).action == "duck", "the chain to outlast a reload")
	_expect(_agent(agent.knowledge).decide(FAR).action == "hook", "no chain in a new agent")


func _play_until(agent: ActingAgent, is_done: Callable) -> void:
	for look: int in 6000:
		agent.decide(NEAR)
		await process_frame
		if is_done.call():
			return
		OS.delay_msec(10)
	_expect(false, "the save to be noticed")
