"""The designer's workbench: a deck that is edited live, with its win rates kept up to date."""
