"""Üstün (2017), *Probabilistic learning of Turkish morphosemantics by latent syntax*, end to end."""
