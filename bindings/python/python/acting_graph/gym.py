"""Recording and playing Gymnasium's environments. It needs the extra `acting-graph[gym]`.

An observation is an array of any shape, or one number. An action is from a `Discrete`, `MultiDiscrete`,
`MultiBinary` or `Box` space. A recording has the columns `episode`, `obs.0`, `obs.1` and so on, `action` or
`action.0` and so on, and `reward`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._native import Agent, Answer, Knowledge, Practised, Profile, Recorder

if TYPE_CHECKING:
    from ._native import _Path, _Recordings

__all__ = ["Policy", "Record", "draft", "practise"]


class _Layout:
    """An environment's observations and actions as columns."""

    def __init__(self, env: gymnasium.Env[Any, Any], names: Sequence[str] | None) -> None:
        for kind, space in [("observation", env.observation_space), ("action", env.action_space)]:
            if not isinstance(
                space, spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary
            ):
                advice = (
                    "; gymnasium.wrappers.FlattenObservation makes it so" if kind == "observation" else ""
                )
                raise ValueError(f"the {kind} must be a number or an array, not {space}{advice}")
        self.observations = _columns("obs", env.observation_space)
        if names is not None:
            if len(names) != len(self.observations):
                raise ValueError(f"there are {len(names)} names for {len(self.observations)} observed values")
            self.observations = list(names)
        self.actions = _columns("action", env.action_space)
        self.is_continuous = np.issubdtype(env.action_space.dtype, np.floating)
        self.columns = ["episode", *self.observations, *self.actions, "reward"]


def _columns(name: str, space: spaces.Space[Any]) -> list[str]:
    if not space.shape:
        return [name]
    return [f"{name}.{place}" for place in range(int(np.prod(space.shape)))]


class Record(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Writes each step to a new CSV file: what was seen before it, the action and the reward.

    `names` replaces `obs.0` and so on, in the recording and so in every explanation.
    """

    def __init__(
        self, env: gymnasium.Env[Any, Any], path: _Path, *, names: Sequence[str] | None = None
    ) -> None:
        super().__init__(env)
        self._recorder = Recorder(path, _Layout(env, names).columns)
        self._episode = 0
        self._seen: NDArray[Any] | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts the next episode."""
        observation, info = self.env.reset(seed=seed, options=options)
        self._episode += 1
        # A copy, since some environments overwrite the array that they gave.
        self._seen = np.array(observation)
        return observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        """Takes a step, and writes its row."""
        if self._seen is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        taken = np.array(action)
        if taken.dtype == bool:
            taken = taken.astype(int)
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._recorder.write([self._episode, self._seen, taken, reward])
        self._seen = np.array(observation)
        return observation, reward, terminated, truncated, info

    def close(self) -> None:
        """Closes the recording and the environment."""
        self._recorder.close()
        super().close()


def draft(
    env: gymnasium.Env[Any, Any],
    recordings: _Recordings,
    *,
    names: Sequence[str] | None = None,
    **settings: Any,
) -> Profile:
    """Drafts a profile for what `Record` wrote, with each column's role taken from the environment's spaces.

    Other keywords are those of `acting_graph.draft`.
    """
    layout = _Layout(env, names)
    leave_out = settings.pop("leave_out", [])
    leave_out = [leave_out] if isinstance(leave_out, str) else list(leave_out)
    roles: dict[str, Any] = {
        "name": env.spec.id if env.spec else None,
        "axes" if layout.is_continuous else "action": layout.actions,
        "take": "episode",
        "state_after_action": False,
        "attributes": [name for name in layout.observations if name not in leave_out],
        "leave_out": ["reward", *leave_out],
    }
    return _native.draft(recordings, **(roles | settings))


def practise(
    env: gymnasium.Env[Any, Any],
    knowledge: Knowledge,
    *,
    names: Sequence[str] | None = None,
    episodes: int = 2,
    **settings: Any,
) -> Practised:
    """Lets an agent improve in an environment, by its rewards. A run plays so many `episodes`.

    Other keywords are those of `acting_graph.practise`.
    """
    if episodes < 1:
        raise ValueError("a run needs at least 1 episode")

    def play(playing: Knowledge, seed: int, path: _Path) -> float:
        policy, recorded = Policy(env, playing, names=names, seed=seed), Record(env, path, names=names)
        total = 0.0
        # Closing the wrapper would close the environment too.
        with recorded._recorder:
            for episode in range(episodes):
                observation, _ = recorded.reset(seed=seed * episodes + episode)
                policy.reset()
                over = False
                while not over:
                    observation, reward, terminated, truncated, _ = recorded.step(policy(observation))
                    total, over = total + float(reward), terminated or truncated
        return total / episodes

    return _native.practise(knowledge, play, reward="reward", **settings)


class Policy:
    """Plays an environment: call it with each observation for the action, and `reset` it before each episode.

    Where the agent waits or has no answer, the last action is repeated. `agent` is there to steer it.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        knowledge: Knowledge,
        *,
        names: Sequence[str] | None = None,
        seed: int = 0,
    ) -> None:
        self._layout = _Layout(env, names)
        self._space = env.action_space
        profile = knowledge.profile
        if sorted(profile.action_columns + profile.axes) != sorted(self._layout.actions):
            raise ValueError(
                f"the profile's action and axes must be the columns {', '.join(self._layout.actions)}; "
                "acting_graph.gym.draft writes such a profile"
            )
        # The reward is not known before the step, so a profile that reads it is refused.
        self.agent = Agent(knowledge, self._layout.columns[:-1], seed=seed)
        self.reset()

    def reset(self) -> None:
        """Forgets the episode so far."""
        self.agent.reset()
        self._frames_left = 0
        self._action = self._within_space(np.zeros(len(self._layout.actions)))

    def __call__(self, observation: Any) -> Any:
        """The action for this observation. The agent takes it as done."""
        if self._frames_left <= 0:
            answer = self.agent.decide(self._row(observation))
            self._frames_left = answer.duration
            self._take_up(answer)
        self._frames_left -= 1
        self.agent.report(self._row(observation))
        return self._action.copy() if self._space.shape else self._action.item()

    def explain(self, observation: Any) -> str:
        """What the agent would decide for this observation, and why."""
        return self.agent.explain(self._row(observation))

    def _row(self, observation: Any) -> list[object]:
        return [None, observation, self._action]

    def _take_up(self, answer: Answer) -> None:
        if answer.action is None:
            return
        values = dict(zip(self._layout.actions, self._action.ravel().tolist(), strict=True))
        parts = zip(self.agent.knowledge.profile.action_columns, answer.action.split("+"), strict=False)
        values.update((column, float(part)) for column, part in parts)
        values.update(answer.parameters)
        self._action = self._within_space(np.array([values[column] for column in self._layout.actions]))

    def _within_space(self, values: NDArray[Any]) -> NDArray[Any]:
        space = self._space
        values = values.reshape(space.shape or ())
        if isinstance(space, spaces.Box):
            values = np.clip(values, space.low, space.high)
        elif isinstance(space, spaces.Discrete):
            values = np.clip(values, space.start, space.start + space.n - 1)
        elif isinstance(space, spaces.MultiDiscrete):
            values = np.clip(values, space.start, space.start + space.nvec - 1)
        return np.asarray(values if self._layout.is_continuous else np.rint(values), dtype=space.dtype)
