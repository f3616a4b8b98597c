"""The balance lab: `balance`, `compare` and `tune`. docs/balance.md and docs/tuning.md are its manual."""
