"""The engine that needs no Lisp."""
