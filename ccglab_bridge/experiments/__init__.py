"""Each thesis's recipe and published figures."""
