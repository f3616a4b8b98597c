"""A page for each card: why it is off, and what would level it."""
