// The trivial pipeline with no runtime at all: `plain_loop ITEMS` prints the digest.
#include "tests/bench/graphs/pipeline/stages.h"
#include "tests/bench/peers/peer.h"

#include <iostream>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    timed([&] { std::cout << digest_by_plain_loop(std::stoull(argv[1])) << '\n'; });
}
