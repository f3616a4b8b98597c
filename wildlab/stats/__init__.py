"""From the sums of games to rates, intervals and ratings."""
