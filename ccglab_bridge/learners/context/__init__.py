"""Reading each word in its sentence: candidate readings, and a network that chooses among them."""
