"""Recorded games: their file, their page, finding them in a run, and a person playing one."""
