"""What each phrase of `data/abilities.lark` builds. Pronouns and defaults are left open."""
