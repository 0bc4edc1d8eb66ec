extends Node
## Runs from a pack. Its scene refers to duel.ac, which .ci/platforms/godot.sh learns and puts here.
## It records 120 rows, and quits without stopping the recorder.

@export var agent: ActingAgent


func _ready() -> void:
	var state: Dictionary = {
		"round": 0, "self_x": 20, "opp_x": 120, "opp_pose": "stand", "on_ropes": false
	}
	var action: String = agent.decide(state).action
	for frame: int in 120:
		agent.report({"move": action})
	print(action)
	get_tree().quit()
