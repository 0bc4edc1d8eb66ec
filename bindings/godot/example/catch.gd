extends Node
## Records a scripted player, learns from the recording, and lets an agent play other balls.
## Hold Space to take over with the arrow keys, and the agent does it your way from then on.
## Each run learns afresh, and so replaces user://catch.ac.

const Court := preload("res://example/court.gd")
const TRAINING_BALLS: int = 400
const KNOWLEDGE: String = "user://catch.ac"

var _has_taken_over: bool = false
var _corrections: int = 0

@onready var court: Court = $Court
@onready var recorder: ActingRecorder = $Recorder
@onready var agent: ActingAgent = $Agent
@onready var caption: Label = $Caption


func _ready() -> void:
	_record()
	var learned: ActingKnowledge = ActingKnowledge.learn(
		"res://example/catch.toml", [recorder.file], "scripted"
	)
	if learned == null or learned.save(KNOWLEDGE) != OK:
		get_tree().quit(1)
		return
	# Loaded from its file, so that a save in the viewer changes the running game.
	agent.knowledge = load(KNOWLEDGE)
	court.restart(2)


func _physics_process(_delta: float) -> void:
	if Input.is_action_pressed("ui_select"):
		_take_over()
		return
	if _has_taken_over:
		_hand_back()
	# The profile has `every_frame`, so each answer lasts one frame.
	var answer: ActingAnswer = agent.decide(court.state())
	var move: String = answer.action if answer.kind == ActingAnswer.ACT else "stay"
	agent.report({"move": move})
	court.advance(move)
	caption.text = (
		"An agent plays from %d steps of a scripted player.\nCaught %d of %d. Now: %s"
		% [agent.knowledge.get_step_count(), court.caught, court.balls, move]
	)
	caption.text += "\nCorrections: %d. Hold Space to take over with the arrows." % _corrections


## Plays one frame by the keys, as a correction.
func _take_over() -> void:
	var row: Dictionary = court.state()
	row["move"] = ["left", "stay", "right"][roundi(Input.get_axis("ui_left", "ui_right")) + 1]
	if not _has_taken_over and _corrections == 0:
		# Only live knowledge learns while the game runs.
		agent.knowledge = agent.knowledge.to_live(row, {"trainer": "you"})
	_has_taken_over = true
	agent.knowledge.correct(row)
	agent.report_takeover(row)
	court.advance(row["move"])
	caption.text = "You have taken over. Let go of Space to hand back."


func _hand_back() -> void:
	_has_taken_over = false
	agent.knowledge.end_take()
	agent.knowledge.save(KNOWLEDGE)
	_corrections = agent.knowledge.get_corrections().size()


## A script needs no time to think, so this is over at once. For a person, record one row a frame.
func _record() -> void:
	court.restart(1)
	while court.balls < TRAINING_BALLS:
		var row: Dictionary = court.state()
		row["move"] = _scripted_move()
		recorder.record(row)
		court.advance(row["move"])
	recorder.stop()


## Heads for where the ball will land.
func _scripted_move() -> String:
	var frames_left: float = (Court.PADDLE_Y - court.ball.y) / court.speed.y
	var gap: float = court.ball.x + court.speed.x * frames_left - court.paddle_x
	if absf(gap) <= Court.PADDLE_SPEED:
		return "stay"
	return "right" if gap > 0.0 else "left"
