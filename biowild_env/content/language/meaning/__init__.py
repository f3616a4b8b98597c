"""From the phrases of a cell's sentences to its clauses. What could not work as written is refused."""
