"""Many games in step: the kernels that advance them, and the hand-over to agents in Python."""
