"""Any game's rules as an agent-environment cycle."""

import importlib
import importlib.util
import json
import random
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from wye import games
from wye.ai.montecarlo import share
from wye.matches.model.play import MAX_PLIES

_RENDER_MODES = ("ansi", "human")


class Encoding(Protocol):
    """The module `wye.games.<game>.encoding`. It is shown one seat's view, so it can leak nothing."""

    ACTIONS: Sequence[str]

    def observe(self, options: games.Options, board: games.Board, seat: int) -> list[float]: ...


def env(game: str, options: Mapping[str, object] | None = None, *, render_mode: str | None = None) -> AECEnv:
    """An environment whose agents are `player_0` and on. Raises `UnknownGame` or `BadOptions`."""
    return OrderEnforcingWrapper(TableEnv(games.get(game), options, render_mode))


class TableEnv(AECEnv):  # type: ignore[misc]
    position: games.State
    """The whole position, hidden cards included. `ai.choose` can play an opponent from it fairly."""

    def __init__(
        self, game: games.Game, options: Mapping[str, object] | None, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode must be {' or '.join(_RENDER_MODES)}, not {render_mode!r:.40}")
        self.render_mode = render_mode
        self.metadata = {"name": f"{game.name}_v0", "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self._start, self._rng = game.new(options), random.Random()
        encoding = encoding_of(game)
        self._observe = encoding.observe
        self.actions = tuple(encoding.ACTIONS)
        """The game's notation for each action's number."""
        self._numbers = {action: number for number, action in enumerate(self.actions)}
        self.possible_agents = [f"player_{seat}" for seat in range(len(self._start.scores))]
        size = len(self._observe(self._start.options, self._start.view(0), 0))
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """`options` is ignored, since a game's own set the size of its spaces."""
        if seed is not None:
            self._rng.seed(int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._plies = 0
        self._reach(self._start)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat, position = self.possible_agents.index(agent), self.position
        mask = np.zeros(len(self.actions), np.int8)
        if position.to_act == seat:  # Another seat's choices would give its cards away.
            mask[[self._numbers[one] for one in position.legal_actions() if one in self._numbers]] = 1
        numbers = self._observe(position.options, position.view(seat), seat)
        return {"observation": np.array(numbers, np.float32), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Raises `IllegalAction`, and changes nothing, for an action that the mask rules out."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not self.action_spaces[self.agent_selection].contains(action):
            raise games.IllegalAction(f"an action is a number below {len(self.actions)}, not {action!r:.40}")
        position = self.position.apply(self.actions[action])
        self._plies += 1
        self._reach(position)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The spectator's view, as text."""
        text = json.dumps(self.position.view(None), indent=2)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Nothing is held, but PettingZoo wants this wherever there is a `render`."""

    def _reach(self, position: games.State) -> None:
        while position.to_act == games.CHANCE:
            position = position.apply(position.sample_chance(self._rng))
            self._plies += 1
        self.position = position
        if isinstance(position.to_act, int):
            self.agent_selection = self.possible_agents[position.to_act]
            self.truncations = dict.fromkeys(self.agents, self._plies >= MAX_PLIES)
            return
        count = len(self.agents)
        for seat, agent in enumerate(self.agents):
            # A sole winner gets 1, and the rewards add up to 0.
            self.rewards[agent] = (share(position, seat) * count - 1) / (count - 1)
            self.terminations[agent] = True
        self._accumulate_rewards()


def encoding_of(game: games.Game) -> Encoding:
    name = f"{games.__name__}.{game.name}.encoding"
    if importlib.util.find_spec(name) is None:
        raise games.UnknownGame(f"{game.title} has no environment, since there is no module {name}")
    return cast(Encoding, importlib.import_module(name))
