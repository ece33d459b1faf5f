"""CCGlab's files, to and from `ccg` objects."""
