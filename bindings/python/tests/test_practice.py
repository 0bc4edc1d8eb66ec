"""Practice, with a function for a game and with an environment."""

import random
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import acting_graph as ag
from acting_graph import gym

PROFILE = """
recording = { action = "action", rows = "decisions", take = ["episode"] }
attribute = [{ name = "obs" }]
confidence = [{ abstraction = 0 }]
"""


class Signs(gymnasium.Env):
    """Shows one of three signs, and rewards the action with its number."""

    observation_space = action_space = spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps, self.sign = 0, 0
        return self.sign, {}

    def step(self, action):
        reward, self.steps = float(action == self.sign), self.steps + 1
        self.sign = int(self.np_random.integers(3))
        return self.sign, reward, False, self.steps == 30, {}


@pytest.fixture
def careless():
    """A scripted trainer who is right half of the time."""
    dice = random.Random(1)
    signs = [dice.randrange(3) for _ in range(1500)]
    rows = [
        {"episode": row // 30, "obs": sign, "action": dice.choice([sign, 0, 1, 2])}
        for row, sign in enumerate(signs)
    ]
    return ag.learn(rows, ag.Profile(PROFILE))


def play(knowledge, seed, path):
    assert threading.current_thread() is threading.main_thread()
    agent, dice, score = ag.Agent(knowledge, ["episode", "obs", "action"], seed=seed), random.Random(seed), 0
    with ag.Recorder(path) as recorder:
        for sign in dice.choices(range(3), k=30):
            action = int(agent.decide([1, sign, None]).action)
            agent.report([1, sign, action])
            score += action == sign
            recorder.write({"episode": 1, "obs": sign, "action": action, "points": score})
    return score


def test_an_agent_gains_with_a_function_and_in_an_environment(careless, tmp_path):
    seen = []
    by_function = ag.practise(careless, play, score="points", rounds=2, on_round=seen.append)
    assert [each.round for each in seen] == [0, 1, 2]
    for number, practised in enumerate([by_function, gym.practise(Signs(), careless, rounds=2)]):
        assert practised.before < 17 < 20 < practised.after
        assert "practice" in practised.knowledge.trainers
        fresh = [
            play(practised.knowledge, seed, tmp_path / f"{number}-{seed}.csv") for seed in range(900, 930)
        ]
        assert np.mean(fresh) > 20


def test_an_interruption_carries_the_best_round(careless):
    def interrupted(knowledge, seed, path):
        if seed > 45:
            raise KeyboardInterrupt
        return play(knowledge, seed, path)

    with pytest.raises(KeyboardInterrupt) as caught:
        ag.practise(careless, interrupted, score="points")
    assert caught.value.practised.kept_round == 1


def test_a_function_that_does_not_do_its_part_is_told_so(careless):
    with pytest.raises(TypeError, match="must return the score"):
        ag.practise(careless, lambda *_: None)
    with pytest.raises(ValueError, match="wrote no recording"):
        ag.practise(careless, lambda *_: 1.0)
