"""Benchmarks, and recording of CCGlab's answers. Not part of the installed package."""
