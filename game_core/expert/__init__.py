"""What the games' experts share: their contract, rollouts, and a value network with its learning."""
