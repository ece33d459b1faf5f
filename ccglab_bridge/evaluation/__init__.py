"""Metrics, error classes and lexicon comparison."""
