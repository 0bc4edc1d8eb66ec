"""Agents that really play. Each is judged on seeds that it was not trained on."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import acting_graph as ag
from acting_graph import gym


def play(env, policy, seeds):
    total = 0.0
    for seed in seeds:
        observation, _ = env.reset(seed=seed)
        if isinstance(policy, gym.Policy):
            policy.reset()
        over = False
        while not over:
            action = policy(observation)
            assert env.action_space.contains(action)
            observation, reward, terminated, truncated, _ = env.step(action)
            total, over = total + reward, terminated or truncated
    return total / len(seeds)


def share_of_the_trainers_gain(make, trainer, path, episodes):
    """0 is the score of random play, and 1 the trainer's."""
    with gym.Record(make(), path) as recorded:
        play(recorded, trainer, range(episodes))
    env, fresh = make(), range(1000, 1010)
    knowledge = ag.learn(path, ag.tune(path, gym.draft(env, path), effort=0.3).profile)
    env.action_space.seed(0)
    floor = play(env, lambda _: env.action_space.sample(), fresh)
    ceiling = play(env, trainer, fresh)
    assert ceiling > floor
    return (play(env, gym.Policy(env, knowledge), fresh) - floor) / (ceiling - floor)


def balance(observation):
    return int(np.dot([0.1, 0.3, 5, 1], observation) > 0)


def rock(observation):
    return np.array([np.clip(200 * observation[1] + 0.3, -1, 1)], np.float32)


@pytest.mark.parametrize(
    ("name", "trainer", "episodes"), [("CartPole-v1", balance, 10), ("MountainCarContinuous-v0", rock, 20)]
)
def test_it_plays_nearly_as_well_as_its_scripted_trainer(tmp_path, name, trainer, episodes):
    assert (
        share_of_the_trainers_gain(lambda: gymnasium.make(name), trainer, tmp_path / "a.csv", episodes) > 0.8
    )


class Chase(gymnasium.Env):
    """Shows two signs, overwriting one array, and rewards the action that goes with them."""

    observation_space = spaces.Box(-1, 1, (1, 2), np.float32)

    def __init__(self, action_space, wanted):
        self.action_space, self.wanted = action_space, wanted
        self.signs = np.zeros((1, 2), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        self.signs[:] = self.np_random.choice([-0.7, 0.7], 2)
        return self.signs, {}

    def step(self, action):
        reward = -float(np.abs(np.asarray(action, float) - self.wanted(self.signs)).sum())
        self.steps += 1
        self.signs[:] = self.np_random.choice([-0.7, 0.7], 2)
        return self.signs, reward, False, self.steps == 50, {}


@pytest.mark.parametrize(
    ("space", "wanted"),
    [
        (spaces.Discrete(3, start=-1), lambda signs: int(np.sign(signs).sum() / 2)),
        (
            spaces.MultiDiscrete([3, 2], start=[-1, 0]),
            lambda signs: np.maximum(np.sign(signs[0]), [-1, 0]).astype(int),
        ),
        (spaces.MultiBinary(2), lambda signs: signs[0] > 0),
        (spaces.Box(-1, 1, (2, 1)), lambda signs: signs.T.copy()),
        (spaces.Box(-1, 1, (2,)), lambda signs: np.array([signs[0, 0], 0], np.float32)),
        (spaces.Box(-1, 1, (2,), int), lambda signs: np.sign(signs[0]).astype(int)),
    ],
)
# One of these trainers really does go by one column alone, which a draft rightly finds suspicious.
@pytest.mark.filterwarnings("ignore:`obs_0` alone gives the action")
def test_every_kind_of_action_is_learned(tmp_path, space, wanted):
    assert share_of_the_trainers_gain(lambda: Chase(space, wanted), wanted, tmp_path / "a.csv", 20) > 0.9


def test_a_row_holds_what_was_seen_before_the_step(tmp_path):
    env = Chase(spaces.Discrete(2), lambda _: 0)
    with gym.Record(env, tmp_path / "a.csv", names=["x", "y"]) as recorded:
        x, y = recorded.reset(seed=0)[0][0]
        recorded.step(1)
    assert (tmp_path / "a.csv").read_text().split() == ["episode,x,y,action,reward", f"1,{x!s},{y!s},1,-1"]


def test_what_does_not_fit_is_refused(tmp_path, knowledge):
    with pytest.raises(ValueError, match="FlattenObservation"):
        gym.Record(gymnasium.make("Blackjack-v1"), tmp_path / "a.csv")
    with pytest.raises(ValueError, match="1 names for 4"):
        gym.Record(gymnasium.make("CartPole-v1"), tmp_path / "a.csv", names=["x"])
    with pytest.raises(ValueError, match="must be the columns action"):
        gym.Policy(gymnasium.make("CartPole-v1"), knowledge)
