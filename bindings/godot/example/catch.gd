extends Node
## Records a scripted player, learns from the recording, and lets an agent play other balls.
## Each run learns afresh, and so replaces user://catch.ac.

const Court := preload("res://example/court.gd")
const TRAINING_BALLS: int = 400
const KNOWLEDGE: String = "user://catch.ac"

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
	# The profile has `every_frame`, so each answer lasts one frame.
	var answer: ActingAnswer = agent.decide(court.state())
	var move: String = answer.action if answer.kind == ActingAnswer.ACT else "stay"
	agent.report({"move": move})
	court.advance(move)
	caption.text = (
		"An agent plays from %d steps of a scripted player.\nCaught %d of %d. Now: %s"
		% [agent.knowledge.get_step_count(), court.caught, court.balls, move]
	)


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
