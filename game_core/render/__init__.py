"""Pictures that any game can draw on."""
