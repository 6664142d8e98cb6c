"""The NumPy expression that peers/gnu_radio_block.py also computes."""


def fire(k, n):
    x = k.inputs["in"]
    k.outputs["out"][:] = x * x * 0.5 + x
