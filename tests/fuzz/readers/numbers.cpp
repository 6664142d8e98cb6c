// Any bytes as the file of io.read_numbers.
#include "tests/fuzz/readers/reading.h"
#include "tests/fuzz/target.h"

void danbi::fuzz::try_input(std::string_view bytes)
{
    read_table(read_numbers_f64, read_numbers_i16, bytes);
}
