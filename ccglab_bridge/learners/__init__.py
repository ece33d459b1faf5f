"""Words in, model out."""
