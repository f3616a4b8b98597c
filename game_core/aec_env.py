"""Any game as a PettingZoo AEC environment, with an agent for each seat."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from pettingzoo import AECEnv

from game_core import spaces
from game_core.batch.compiled import Step
from game_core.batch.deals import reset_with
from game_core.batch.driver import Driver
from game_core.game import Game, Setup
from game_core.jit import Array, row
from game_core.layouts import NATIVE
from game_core.pool import Pool


class GameAECEnv(spaces.OwnsItsGames, AECEnv):
    def __init__(
        self,
        game: str | Game | Setup,
        *,
        reward: str = "result",
        illegal: str = "lose",
        render_mode: str | None = None,
        layout: str = NATIVE,
        decks: object = None,
        **options: Any,
    ) -> None:
        super().__init__()
        self.setup = spaces.setup_for(game, decks, options)
        layout = self.setup.game.layout(layout).name
        self.render_mode = spaces.checked_render_mode(render_mode)
        self.metadata = {
            "name": f"{self.setup.game.name}_{layout}",
            "render_modes": spaces.RENDER_MODES,
            "render_fps": spaces.RENDER_FPS,
            "is_parallelizable": False,
        }
        self._driver = Driver(self.setup, 1, reward=reward, illegal=illegal, layout=layout)
        self._seats = {f"player_{seat}": seat for seat in range(self.setup.seats)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.action_space(self.setup.game, layout) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.observation_space(self.setup.game, layout, True) for agent in self._seats
        }

    @cached_property
    def state_space(self) -> Any:
        bounds = self.setup.game.layout(self._driver.shown).observation.bounds()
        low, high = (np.tile(bound, self.setup.seats) for bound in bounds)
        return gymnasium.spaces.Box(low, high, dtype=np.float32)

    def state(self) -> Array:
        """Every seat's observation, one after another. It shows their secrets, so it is for a critic."""
        self._driver.require_started()
        seats = np.arange(self.setup.seats)
        return self._driver.positions.take(seats * 0).observe(seats, self._driver.shown).ravel()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        step = reset_with(self._driver, seed, options)
        self.agents = list(self._seats)
        self.truncations = dict.fromkeys(self.agents, False)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._arrive(step)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise gymnasium.error.ResetNeeded("no game is in progress: call reset()")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        step = self._driver.act(np.array([spaces.checked_action(self._driver, action)], np.int64))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._arrive(step)
        self._accumulate_rewards()

    def _arrive(self, step: Step) -> None:
        slot = row(self._driver.slots, 0)
        self.agent_selection = self.possible_agents[slot.viewer]
        self.rewards = {agent: step.rewards.item(seat) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, slot.over)
        deck = {"deck": self._driver.decks().item()} if isinstance(self.setup, Pool) else {}
        self.infos = {
            agent: {"points": step.points[0].tolist(), "illegal_action": slot.offender == seat} | deck
            for agent, seat in self._seats.items()
        }
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Array]:
        self._driver.require_started()
        seat, mask = self._seats[agent], self._driver.masks[0]
        return {
            "observation": self._driver.observe(np.array([seat], np.int64))[0],
            "action_mask": mask.copy() if seat == row(self._driver.slots, 0).viewer else np.zeros_like(mask),
        }

    def render(self) -> str | Array | None:
        """The game as the selected agent sees it."""
        self._driver.require_started()
        return spaces.show(self.render_mode, self._driver, 0, self._seats[self.agent_selection])

    def close(self) -> None:
        """There is nothing to release."""
