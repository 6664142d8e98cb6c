// The trivial pipeline with no runtime at all: `plain_loop ITEMS` prints the digest.
#include "tests/bench/graphs/pipeline/stages.h"

#include <iostream>
#include <string>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    std::cout << digest_by_plain_loop(std::stoull(argv[1])) << '\n';
}
