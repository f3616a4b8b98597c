"""The balance lab: `balance`, `compare` and `tune`. docs/balance.md is its guide."""
