"""Training and ranking: one protocol, two implementations."""
