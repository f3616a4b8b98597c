"""The search for combos. docs/reference/methods.md gives the method."""
