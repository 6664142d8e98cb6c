import numpy


def fire(k, n):
    k.outputs["out"][:] = numpy.arange(k.first, k.first + n) ** 2 * k.params["by"]
