"""The primitives that the Candy Boost Pack adds to the base game's actions.

A deed asks up to four questions, which `stack.py` lists, and keeps the answers in its frame. Each file has
one group of deeds, with one rule that gives the answers to their questions and one that carries them out.
`walking.py` sifts out the answers that lead nowhere.
"""
