// Large graphs against the system's limit on memory mappings. The sanitizers need mappings of their own, so
// these tests run without them.
#include "fibers/fiber.h"
#include "tests/runtime/test_graph.h"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <csignal>
#include <fstream>

namespace danbi::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void add_pipeline(TestGraph &graph, std::size_t kernels, Items &items)
{
    const auto pass_on = [](const Dynamic *k) {
        const auto value = pop(k->in[0]);
        return value && push(k->out[0], *value) ? DANBI_OK : DANBI_DONE;
    };
    std::vector<std::string> names{"count"};
    graph.count("count", 10).collect("sink", items);
    for (std::size_t i = 0; i < kernels; ++i)
        graph.add(names.emplace_back(runtime::concat("k", i)), DynamicKernel{.fire = pass_on});
    names.emplace_back("sink");
    graph.chain(names);
}

// Leaves the process only `spare` more mappings, for as long as it lives.
class MappingHog {
public:
    MappingHog(std::size_t limit, std::size_t spare)
        : size_(limit * page_),
          pages_(static_cast<char *>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)))
    {
        std::size_t page = 0;
        while (page < limit && mprotect(pages_ + page * page_, page_, PROT_READ) == 0)
            page += 2;
        size_ = (page - spare) * page_;
        munmap(pages_ + size_, limit * page_ - size_);
    }
    ~MappingHog() { munmap(pages_, size_); }
    MappingHog(const MappingHog &) = delete;
    MappingHog &operator=(const MappingHog &) = delete;

private:
    const std::size_t page_ = runtime::MirroredMemory::rounded(1);
    std::size_t size_;
    char *pages_;
};

TEST(Mappings, SufficeFor20000DynamicKernels)
{
    Items items;
    TestGraph graph;
    add_pipeline(graph, 20'000, items);
    EXPECT_EQ(graph.run(with_workers(2)).status, runtime::exit_finished);
    EXPECT_EQ(items, sequence(10));
}

TEST(Mappings, TheirLimitIsNamedWithItsRemedy)
{
    std::size_t limit = 0;
    std::ifstream("/proc/sys/vm/max_map_count") >> limit;
    if (limit == 0 || limit > 2'000'000)
        GTEST_SKIP() << "this system allows too many mappings to use them up";
    Items items;
    TestGraph graph;
    add_pipeline(graph, 2000, items);
    const runtime::Settings settings = with_workers(2);
    const MappingHog hog(limit, 1000);
    const auto names_the_limit = ThrowsMessage<runtime::Error>(HasSubstr("sysctl vm.max_map_count="));
    EXPECT_THAT([&] { graph.run(settings); }, names_the_limit);
}

TEST(Mappings, EveryStackHasItsWholeGuard)
{
    std::list<runtime::Fiber> fibers;
    for (int i = 0; i < 3; ++i)
        fibers.emplace_back(1 << 20, nullptr, nullptr);
    for (const runtime::Fiber &fiber : fibers) {
        volatile char *const bottom = const_cast<char *>(fiber.stack_bottom());
        *bottom = 1;
        for (const std::size_t below : {std::size_t{1}, runtime::stack_guard_size})
            EXPECT_EXIT(*(bottom - below) = 1, testing::KilledBySignal(SIGSEGV), "");
    }
}

} // namespace
} // namespace danbi::test
