"""`generalist`: a shipped policy that reads the cards, and so plays a deck that it never saw."""
