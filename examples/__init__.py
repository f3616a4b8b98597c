"""Small games from outside Wildlab, on its public API: for the tutorial and the benchmarks."""
