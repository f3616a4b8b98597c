"""The settings of PPO."""

from typing import Any

from pydantic import AliasChoices, Field

from game_core.settings import BaseSettings

SELF = "self"
ADAM_RATE = 0.001  # The learning rate without Muon, unless one is given.
OWN_NETWORK_RATE = 0.002  # And that of a user's network with Muon.


class PPOConfig(BaseSettings):
    width: int = Field(default=128, ge=8, le=1024, description="Units in a hidden layer.")
    layers: int = Field(default=3, ge=1, le=8, description="Hidden layers.")
    batch: int = Field(default=24576, ge=64, le=2**20, description="About this many steps between updates.")
    minibatch: int = Field(default=2048, ge=16, le=2**20, description="Steps in one gradient.")
    epochs: int = Field(default=1, ge=1, le=32, description="Passes over a batch.")
    learning_rate: float = Field(default=0.008, gt=0, le=1, description="At the start. It falls to 0.")
    entropy: float = Field(default=0.15, ge=0, le=10, description="The entropy coefficient at the start.")
    final_entropy: float = Field(default=0.04, ge=0, le=10, description="The same at the end.")
    clip: float = Field(default=0.2, gt=0, le=1, description="PPO's clipping range.")
    gae_lambda: float = Field(
        default=0.88,
        ge=0,
        le=1,
        description="Lambda of the advantage estimate.",
        validation_alias=AliasChoices("gae_lambda", "trace"),
        serialization_alias="trace",  # Its key in policies and checkpoints.
    )
    points: float = Field(default=0.8, ge=0, le=1, description="The weight of points, against the result.")
    value: float = Field(default=1.0, ge=0, le=100, description="The weight of the value loss.")
    pool: int = Field(default=8, ge=0, le=64, description="Past versions kept as opponents in self-play.")
    sparring: int = Field(default=0, ge=0, le=3, description="Self-play tables that meet the heuristic.")
    magnet: float = Field(
        default=1.5, ge=0, le=100, description="The strongest pull on self-play that cycles."
    )
    muon: bool = Field(default=True, description="Muon for the hidden layers. Without it, Adam for all.")
    resets: bool = Field(default=True, description="Give silent units fresh weights.")

    def recipe(self) -> dict[str, Any]:
        """As it is stored. A switch that is on is left out, as it is in the runs that predate it."""
        return {name: value for name, value in self.model_dump(by_alias=True).items() if value is not True}
