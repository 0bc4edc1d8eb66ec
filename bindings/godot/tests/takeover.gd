extends SceneTree
## Takes over in the example, runs from one ball, and fails unless the agent then does the same.

const Example := preload("res://example/catch.gd")

var _example: Example
var _stage: int = 0


func _initialize() -> void:
	_example = preload("res://example/catch.tscn").instantiate()
	root.add_child(_example)
	Input.action_press("ui_select")
	Input.action_press("ui_left")


func _physics_process(_delta: float) -> bool:
	if _example.court.balls == 0:
		return false
	_stage += 1
	var caught: int = _example.court.caught
	_example.court.restart(2)
	Input.action_release("ui_select")
	Input.action_release("ui_left")
	if _stage == 2:
		var knowledge: ActingKnowledge = _example.agent.knowledge
		print("Corrected: %s" % knowledge.get_corrections())
		if caught > 0 or knowledge.take_back(0) != OK:
			quit(1)
	elif _stage == 3:
		quit(0 if caught == 1 else 1)
	return false
