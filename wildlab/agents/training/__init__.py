"""PPO. It needs torch, as do the modules of `policy` that hold a user's own network."""
