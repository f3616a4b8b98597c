"""A package of its own, because pgx installs one of this name."""
