"""The heuristic player. `advice.py` scores answers, from the gains that the other files expect."""
