"""Text, LaTeX, HTML and plots. Views return strings; only `cli` prints."""
