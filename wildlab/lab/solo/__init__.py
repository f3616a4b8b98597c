"""`solo`: a lone player's odds against each Automa, by difficulty and skill."""
