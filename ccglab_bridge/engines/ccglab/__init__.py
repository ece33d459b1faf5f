"""The engine that runs the user's CCGlab under SBCL, through the driver in `lisp/`."""
