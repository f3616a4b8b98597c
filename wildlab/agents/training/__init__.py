"""PPO. Of all Wildlab, only this package needs torch."""
