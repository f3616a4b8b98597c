"""The board: its Regions, what stands in them, and the ways between them."""
