"""Agents that really play. Each is judged on seeds that it was not trained on."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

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
    for space, message in [(spaces.Text(5), "must be a number"), (spaces.Box(0, 1, (84, 84, 3)), "pixels")]:
        env = Chase(spaces.Discrete(2), None)
        env.observation_space = space
        with pytest.raises(ValueError, match=message):
            gym.Record(env, tmp_path / "a.csv")
    with pytest.raises(ValueError, match="1 names for 4"):
        gym.Record(gymnasium.make("CartPole-v1"), tmp_path / "a.csv", names=["x"])
    with pytest.raises(ValueError, match="must be the columns action"):
        gym.Policy(gymnasium.make("CartPole-v1"), knowledge)


class Doors(gymnasium.Env):
    """Each of 60 rooms has its own right door, and neighbouring numbers mean nothing."""

    observation_space = spaces.Dict(
        {"room": spaces.Discrete(60), "rest": spaces.Tuple((spaces.Discrete(2), spaces.Box(0, 1, (1,))))}
    )
    action_space = spaces.Dict({"door": spaces.Discrete(4), "knock": spaces.Discrete(2)})
    doors = np.random.default_rng(0).integers(4, size=60)

    @classmethod
    def wanted(cls, seen):
        return {"door": int(cls.doors[seen["room"]]), "knock": seen["rest"][0]}

    def look(self):
        room, bell = self.np_random.integers([60, 2]).tolist()
        self.seen = {"room": room, "rest": (bell, self.np_random.random(1, np.float32))}
        return self.seen

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return self.look(), {}

    def step(self, action):
        reward, self.steps = float(action == self.wanted(self.seen)), self.steps + 1
        return self.look(), reward, False, self.steps == 100, {}


def test_discrete_observations_are_categories_inside_dicts_and_tuples(tmp_path):
    assert share_of_the_trainers_gain(Doors, Doors.wanted, tmp_path / "a.csv", 20) > 0.9
    header = (tmp_path / "a.csv").read_text().split()[0]
    assert header == "episode,obs.rest.0,obs.rest.1.0,obs.room,action.door,action.knock,reward"


def episodes_in(path):
    return [line.split(",")[0] for line in path.read_text().split()[1:]]


def test_episodes_stay_apart_under_autoreset(tmp_path):
    with gym.Record(gymnasium.wrappers.Autoreset(Doors()), tmp_path / "a.csv") as recorded:
        recorded.reset(seed=0)
        for _ in range(303):
            recorded.step(recorded.action_space.sample())
    assert episodes_in(tmp_path / "a.csv") == ["1"] * 100 + ["2"] * 100 + ["3"] * 100


@pytest.mark.filterwarnings("ignore:.*is there already", "ignore:.*fork")
@pytest.mark.parametrize("vector", [gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv])
def test_each_copy_in_a_vector_has_its_own_recording(tmp_path, vector):
    envs = vector([lambda: gym.Record(gymnasium.make("CartPole-v1"), tmp_path / "a.csv")] * 2)
    envs.reset(seed=0)
    for _ in range(5):
        envs.step(np.array([0, 1]))
    envs.close()
    assert {path.name: len(episodes_in(path)) for path in tmp_path.iterdir()} == {"a.csv": 5, "a-2.csv": 5}


@pytest.mark.filterwarnings("ignore")
def test_it_is_a_wrapper_as_gymnasium_wants_them(tmp_path):
    recorded = gym.Record(gymnasium.make("CartPole-v1"), tmp_path / "a.csv")
    check_env(recorded, skip_render_check=True)
    before = (tmp_path / "a.csv").read_text()
    with gymnasium.make(recorded.spec) as again:
        play(again, balance, [0])
    assert (tmp_path / "a.csv").read_text() == before
    assert len(episodes_in(again.path)) > 100
