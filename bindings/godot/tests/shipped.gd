extends SceneTree
## Learns from a folder that .ci/platforms/godot.sh fills. It must work in a pack too.


func _initialize() -> void:
	var knowledge: ActingKnowledge = ActingKnowledge.learn(
		"res://example/catch.toml", ["res://recordings"], "scripted"
	)
	quit(0 if knowledge != null else 1)
