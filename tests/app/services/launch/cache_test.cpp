// The cache folder: what it finds, and what it throws away.
#include "app/services/launch/cache.h"
#include "codegen/content_hash.h"
#include "tests/support/temp_folder.h"

#include <gtest/gtest.h>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;
using std::chrono::hours;

class CacheFolder : public ::testing::Test {
protected:
    void add(const fs::path &file, hours age) const
    {
        folder.write(file, std::string(100'000, 'x'));
        fs::last_write_time(folder / *file.begin(), fs::file_time_type::clock::now() - age);
    }

    test::TempFolder folder;
    Cache cache{folder.path()};
};

TEST_F(CacheFolder, PruningRemovesWhatWasUsedLongestAgo)
{
    add("old but used/program", hours(9));
    add("old/program", hours(8));
    add("middle", hours(7));
    add("recent/program", hours(6));
    EXPECT_TRUE(cache.holds("old but used/program", codegen::hash_bytes(std::string(100'000, 'x'))));
    cache.prune(250'000);
    EXPECT_TRUE(folder.has("old but used") && folder.has("recent/program"));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST_F(CacheFolder, WhatAnotherRunMayStillNeedIsKept)
{
    add("fresh", hours(0));
    cache.prune(0);
    EXPECT_TRUE(folder.has("fresh"));
}

TEST_F(CacheFolder, WorkThatWasAbandonedIsRemoved)
{
    const fs::path name = Cache(folder.path()).workshop().filename();
    EXPECT_FALSE(folder.has(name));
    add(name / "half.o", hours(48));
    cache.prune();
    EXPECT_FALSE(folder.has(name));
}

TEST_F(CacheFolder, ANoteIsReadOnlyIfItIsWholeAndUnderItsOwnName)
{
    cache.write_note("note", "text");
    EXPECT_EQ(cache.read_note("note"), "text");
    const std::string bytes = folder.read("note");
    folder.write("other", bytes);
    EXPECT_FALSE(cache.read_note("other"));
    EXPECT_FALSE(cache.read_note("absent"));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        folder.write("note", bytes.substr(0, size));
        EXPECT_FALSE(cache.read_note("note")) << size;
    }
}

} // namespace
} // namespace danbi::launch
