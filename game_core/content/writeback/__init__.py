"""Writing an edited table back into a copy of the user's own file."""
