"""Recording and playing Gymnasium's environments. It needs the extra `acting-graph[gym]`.

Observations and actions are from `Discrete`, `MultiDiscrete`, `MultiBinary` or `Box` spaces, or from a `Dict`
or `Tuple` of them. A recording has the columns `episode`, `obs` or `obs.0`, `obs.KEY` and so on, the same for
`action`, and `reward`.
"""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsFloat

import gymnasium
from numpy.typing import NDArray

from . import _native
from ._native import Agent, Answer, Knowledge, Practised, Profile, Recorder
from ._spaces import Layout, assembled, flattened

if TYPE_CHECKING:
    from ._native import _Path, _Recordings

__all__ = ["Policy", "Record", "draft", "practise"]


class Record(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Writes each step to a new CSV file: what was seen before it, the action and the reward.

    The file is made at the first step. If it is there already, as for the copies in a vector environment,
    `a.csv` becomes `a-2.csv` and so on, and `path` says which. `names` replaces `obs.0` and so on, in the
    recording and so in every explanation.
    """

    def __init__(
        self, env: gymnasium.Env[Any, Any], path: _Path, *, names: Sequence[str] | None = None
    ) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self, path=str(path), names=names)
        gymnasium.Wrapper.__init__(self, env)
        self.path = Path(path).absolute()
        self._columns = Layout(env, names).columns
        self._recorder: Recorder | None = None
        self._episode = 0
        self._is_over = False
        self._seen: list[NDArray[Any]] | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts the next episode."""
        observation, info = self.env.reset(seed=seed, options=options)
        self._episode += 1
        self._seen, self._is_over = flattened(self.observation_space, observation), False
        return observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        """Takes a step, and writes its row."""
        if self._seen is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        # Under `Autoreset`, the step after an episode's end only resets, and its action is not played.
        taken = None if self._is_over else flattened(self.action_space, action)
        observation, reward, terminated, truncated, info = self.env.step(action)
        if taken is None:
            self._episode += 1
        else:
            self._recorder = self._recorder or self._start()
            self._recorder.write([self._episode, self._seen, taken, reward])
        self._seen, self._is_over = flattened(self.observation_space, observation), terminated or truncated
        return observation, reward, terminated, truncated, info

    def close(self) -> None:
        """Closes the recording and the environment."""
        self._finish()
        super().close()

    def _start(self) -> Recorder:
        wanted, number = self.path, 1
        while True:
            try:
                recorder = Recorder(self.path, self._columns)
            except FileExistsError:
                number += 1
                self.path = wanted.with_stem(f"{wanted.stem}-{number}")
                continue
            if number > 1:
                warnings.warn(f"{wanted} is there already, so this recording is {self.path}", stacklevel=3)
            return recorder

    def _finish(self) -> None:
        if self._recorder is not None:
            self._recorder.close()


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
    layout = Layout(env, names)
    leave_out = settings.pop("leave_out", [])
    leave_out = [leave_out] if isinstance(leave_out, str) else list(leave_out)
    seen = [name for name in layout.observations if name not in leave_out]
    roles: dict[str, Any] = {
        "name": env.spec.id if env.spec else None,
        "action": [name for name in layout.actions if name not in layout.axes],
        "axes": layout.axes,
        "take": "episode",
        "state_after_action": False,
        "attributes": [name for name in seen if name not in layout.categories],
        "categories": [name for name in seen if name in layout.categories],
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
        try:
            for episode in range(episodes):
                observation, _ = recorded.reset(seed=seed * episodes + episode)
                policy.reset()
                over = False
                while not over:
                    observation, reward, terminated, truncated, _ = recorded.step(policy(observation))
                    total, over = total + float(reward), terminated or truncated
        finally:
            # Closing the wrapper would close the environment too.
            recorded._finish()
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
        self._layout = Layout(env, names)
        self._space, self._observation_space = env.action_space, env.observation_space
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
        self._action = flattened(self._space, assembled(self._space, itertools.repeat(0.0)))

    def __call__(self, observation: Any) -> Any:
        """The action for this observation. The agent takes it as done."""
        if self._frames_left <= 0:
            answer = self.agent.decide(self._row(observation))
            self._frames_left = answer.duration
            self._take_up(answer)
        self._frames_left -= 1
        self.agent.report(self._row(observation))
        return assembled(self._space, iter(self._numbers()))

    def explain(self, observation: Any) -> str:
        """What the agent would decide for this observation, and why."""
        return self.agent.explain(self._row(observation))

    def _row(self, observation: Any) -> list[object]:
        return [None, flattened(self._observation_space, observation), self._action]

    def _numbers(self) -> list[float]:
        return [number for array in self._action for number in array.ravel().tolist()]

    def _take_up(self, answer: Answer) -> None:
        if answer.action is None:
            return
        values = dict(zip(self._layout.actions, self._numbers(), strict=True))
        parts = zip(self.agent.knowledge.profile.action_columns, answer.action.split("+"), strict=False)
        values.update((column, float(part)) for column, part in parts)
        values.update(answer.parameters)
        action = assembled(self._space, (values[column] for column in self._layout.actions))
        self._action = flattened(self._space, action)
