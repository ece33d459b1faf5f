"""`make bench`: every command timed beside its peer. See docs/performance.md."""
