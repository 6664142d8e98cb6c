// Item types as NumPy sees them, for the Python package and for kernels in Python.
#pragma once

#include "graphs/model/item_layout.h"

namespace danbi::graphs {

// Gives a Python literal for numpy.dtype(ast.literal_eval(text)), such as "'f4'". A record is a dictionary
// with its fields' offsets and its size, so NumPy lays it out as C does. The type must be valid.
std::string numpy_dtype(std::string_view type, Records records);

} // namespace danbi::graphs
