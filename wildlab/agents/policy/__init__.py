"""Trained networks as agents: `ppo` and `policy:DIR`. They play without torch."""

from wildlab.agents.policy.agent import Policy

__all__ = ["Policy"]
