"""The agent `generalist`: one policy network for every deck. docs/reference/methods.md describes it."""
