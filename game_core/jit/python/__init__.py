"""Rules as plain Python, with the arithmetic and the memory that they have when compiled."""
