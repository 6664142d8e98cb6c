// Any bytes as the file of io.read_csv.
#include "tests/fuzz/readers/reading.h"
#include "tests/fuzz/target.h"

void danbi::fuzz::try_input(std::string_view bytes)
{
    read_table(read_csv_f64, read_csv_i16, bytes);
}
