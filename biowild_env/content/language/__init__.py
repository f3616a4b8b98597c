"""The language of abilities.

docs/reference/card-text.md describes it, and `content/abilities.py` is the way in.
"""
