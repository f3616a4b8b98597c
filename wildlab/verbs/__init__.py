"""The verbs that play and learn. The others are in `lab` and `replays`."""
