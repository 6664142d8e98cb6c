// The fixture of the profiler's tests: source -> middle -> sink, in which each test plants a fault or a cost.
#pragma once

#include "app/studio/profiler/model/profile.h"
#include "tests/app/studio/shell/studio_test.h"

namespace danbi::test {

// Statements may call doze(microseconds) and now(), and may use `x`, the item, which counts from 0.
struct Planted {
    int items = 100;
    std::string source_keys;
    std::string source; // before each item
    std::string middle_keys;
    std::string before_pop;
    std::string middle; // with its push reserved
    std::string top;    // at the top of middle.c
};

// Writes the kernels and returns the graph's file. `cost` is a parameter of the graph and of middle.
std::filesystem::path write_planted(const TempFolder &folder, const Planted &planted);

class ProfilerTest : public StudioTest {
protected:
    void open_planted(const Planted &planted) { open(write_planted(folder, planted)); }
    void profile_until_it_ends();
    void go_to(const QString &page);
    studio::Profile &profile() const;
    QStringList tags() const;
};

} // namespace danbi::test
