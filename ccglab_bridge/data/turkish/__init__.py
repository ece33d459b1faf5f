"""Turkish resources: the Web Treebank, CHILDES, and an answer key of noun suffixes."""
