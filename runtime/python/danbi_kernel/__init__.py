"""The interpreter's side of a Python kernel. A kernel needs no import of it, except for type annotations."""
