"""Gymnasium's spaces as columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

# A profile's limit on attributes.
_MOST_VALUES = 4096

_Array = spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary


class Layout:
    """An environment's observations and actions as columns."""

    def __init__(self, env: gymnasium.Env[Any, Any], names: Sequence[str] | None) -> None:
        seen, done = list(_columns("obs", env.observation_space)), list(_columns("action", env.action_space))
        if names is not None and len(names) != len(seen):
            raise ValueError(f"there are {len(names)} names for {len(seen)} observed values")
        self.observations = [name for name, _ in seen] if names is None else list(names)
        kinds = zip(self.observations, seen, strict=True)
        self.categories = [name for name, (_, space) in kinds if not isinstance(space, spaces.Box)]
        self.actions = [name for name, _ in done]
        self.axes = [name for name, space in done if _is_continuous(space)]
        self.columns = ["episode", *self.observations, *self.actions, "reward"]


def _is_continuous(space: _Array) -> bool:
    return bool(np.issubdtype(space.dtype, np.floating))


def _parts(space: spaces.Space[Any]) -> list[tuple[Any, spaces.Space[Any]]]:
    if isinstance(space, spaces.Dict):
        return list(space.items())
    return list(enumerate(space)) if isinstance(space, spaces.Tuple) else []


def _columns(name: str, space: spaces.Space[Any]) -> Iterator[tuple[str, _Array]]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, part in _parts(space):
            yield from _columns(f"{name}.{key}", part)
    elif not isinstance(space, _Array):
        raise ValueError(f"`{name}` must be a number, an array, or a Dict or Tuple of them, not {space}")
    elif not space.shape:
        yield name, space
    elif (size := int(np.prod(space.shape))) > _MOST_VALUES:
        raise ValueError(
            f"`{name}` has {size} values, and the limit is {_MOST_VALUES}; an agent learns from the game's "
            "state, such as positions, and not from pixels"
        )
    else:
        yield from ((f"{name}.{place}", space) for place in range(size))


def flattened(space: spaces.Space[Any], value: Any) -> list[NDArray[Any]]:
    """A copy of the arrays in a value, in the order of the columns."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return [array for key, part in _parts(space) for array in flattened(part, value[key])]
    array = np.array(value)
    return [array.astype(int) if array.dtype == bool else array]


def assembled(space: spaces.Space[Any], numbers: Iterator[float]) -> Any:
    """The value in the space that is nearest to the next of these numbers."""
    if isinstance(space, spaces.Dict):
        return {key: assembled(part, numbers) for key, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(assembled(part, numbers) for part in space)
    assert isinstance(space, _Array)
    shape = space.shape or ()
    values: NDArray[Any] = np.fromiter(numbers, float, int(np.prod(shape))).reshape(shape)
    if isinstance(space, spaces.Box):
        values = np.clip(values, space.low, space.high)
    elif isinstance(space, spaces.Discrete):
        values = np.clip(values, space.start, space.start + space.n - 1)
    elif isinstance(space, spaces.MultiDiscrete):
        values = np.clip(values, space.start, space.start + space.nvec - 1)
    array = np.asarray(values if _is_continuous(space) else np.rint(values), dtype=space.dtype)
    return array if shape else array.item()
