"""Records a scripted trainer who balances CartPole's pole, learns from that, and lets the agent play."""

import tempfile
from collections.abc import Callable
from typing import Any

import gymnasium

import acting_graph as ag
from acting_graph import gym


def trainer(observation: Any) -> int:
    x, speed, angle, spin = observation
    return int(0.1 * x + 0.3 * speed + 5 * angle + spin > 0)


def play(env: gymnasium.Env[Any, Any], policy: Callable[[Any], Any], seed: int) -> float:
    observation, _ = env.reset(seed=seed)
    score, over = 0.0, False
    while not over:
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        score, over = score + float(reward), terminated or truncated
    return score


env = gymnasium.make("CartPole-v1")
with tempfile.TemporaryDirectory() as logs:
    with gym.Record(gymnasium.make("CartPole-v1"), f"{logs}/scripted.csv") as recorded:
        for seed in range(20):
            play(recorded, trainer, seed)
    knowledge = ag.learn(logs, ag.tune(logs, gym.draft(env, logs)).profile)

fresh = range(100, 120)
env.action_space.seed(0)
print("trainer", sum(play(env, trainer, seed) for seed in fresh) / len(fresh))
print("agent", sum(play(env, gym.Policy(env, knowledge, seed=seed), seed) for seed in fresh) / len(fresh))
print("random", sum(play(env, lambda _: env.action_space.sample(), seed) for seed in fresh) / len(fresh))
