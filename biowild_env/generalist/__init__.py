"""The agent `generalist`: one policy network for every deck. docs/benchmark.md describes it."""
