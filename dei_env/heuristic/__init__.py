"""The heuristic player. `heuristic.py` scores answers, from the gains that the other files expect."""
