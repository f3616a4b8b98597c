"""The search for combos. docs/balance.md gives the method."""
