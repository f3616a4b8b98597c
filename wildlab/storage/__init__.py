"""Folders on disk: runs, and the files that policies and checkpoints are kept in."""
