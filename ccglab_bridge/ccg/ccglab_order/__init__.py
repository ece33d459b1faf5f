"""Derivations listed and scored in CCGlab's own order, to match its single-float sums."""
