extends Node2D
## The game: balls fall at a slant, and a paddle moves left or right to catch them.

const SIZE: Vector2 = Vector2(640, 480)
const PADDLE_Y: float = 450.0
const PADDLE_REACH: float = 32.0
const PADDLE_SPEED: float = 7.0

var ball: Vector2
var speed: Vector2
var paddle_x: float
var balls: int
var caught: int

var _dice: RandomNumberGenerator = RandomNumberGenerator.new()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, SIZE), Color("1d2433"))
	draw_circle(ball, 8.0, Color("f2c14e"))
	draw_rect(Rect2(paddle_x - PADDLE_REACH, PADDLE_Y, 2.0 * PADDLE_REACH, 10.0), Color("5bc0be"))


func restart(dice_seed: int) -> void:
	_dice.seed = dice_seed
	paddle_x = SIZE.x / 2.0
	balls = 0
	caught = 0
	_serve()


## What a player sees. The vectors become the columns ball_x, ball_y, speed_x and speed_y.
func state() -> Dictionary:
	return {"ball_number": balls, "ball": ball, "speed": speed, "paddle_x": paddle_x}


func advance(move: String) -> void:
	if move == "left":
		paddle_x = maxf(paddle_x - PADDLE_SPEED, 0.0)
	elif move == "right":
		paddle_x = minf(paddle_x + PADDLE_SPEED, SIZE.x)
	ball += speed
	if ball.y >= PADDLE_Y:
		balls += 1
		if absf(ball.x - paddle_x) <= PADDLE_REACH:
			caught += 1
		_serve()
	queue_redraw()


func _serve() -> void:
	ball = Vector2(_dice.randf_range(200.0, SIZE.x - 200.0), 0.0)
	speed = Vector2(_dice.randf_range(-2.5, 2.5), 6.0)
