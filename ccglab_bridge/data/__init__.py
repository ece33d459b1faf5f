"""Corpora, word tables and tag schemes."""
