// Sorts a file of 32-bit keys with oneTBB: `tbb_sort INPUT OUTPUT THREADS`.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_sort.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, std::stoul(argv[3]));
    const std::size_t size = std::filesystem::file_size(argv[1]);
    const std::size_t count = size / sizeof(std::int32_t);
    const auto keys = std::make_unique_for_overwrite<std::int32_t[]>(count);
    char *bytes = reinterpret_cast<char *>(keys.get());

    if (!std::ifstream(argv[1], std::ios::binary).read(bytes, size))
        return 1;
    tbb::parallel_sort(keys.get(), keys.get() + count);
    return std::ofstream(argv[2], std::ios::binary).write(bytes, size).flush() ? 0 : 1;
}
