extends SceneTree
## Runs the example, and fails unless its agent catches nine balls in ten.

const Example := preload("res://example/catch.gd")
const BALLS: int = 200

var _example: Example


func _initialize() -> void:
	_example = preload("res://example/catch.tscn").instantiate()
	root.add_child(_example)


func _process(_delta: float) -> bool:
	if _example.court.balls == BALLS:
		var caught: int = _example.court.caught
		_example.court.restart(2)
		while _example.court.balls < BALLS:
			_example.court.advance("stay")
		var by_luck: int = _example.court.caught
		print("The agent caught %d of %d balls, and a still paddle %d" % [caught, BALLS, by_luck])
		quit(0 if caught >= 0.9 * BALLS else 1)
	return false
