// The fixture of the window's tests: a fresh window, a folder, and small graphs to put in it.
#pragma once

#include "app/studio/document/strings.h"
#include "tests/app/studio/driver/studio_driver.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

inline void PrintTo(const QString &text, std::ostream *out)
{
    *out << '"' << text.toStdString() << '"';
}

namespace danbi::test {

// The editor's XDG folders, for the whole process.
const TempFolder &editor_home();

MATCHER_P(Says, part, "")
{
    return arg.contains(part);
}

// numbers -> middle -> sink, which discards. `numbers` is endless unless `source_keys` gives it firings.
std::string chain_graph(const std::string &source_keys = {});

// The C of `middle`: it copies each item, and runs `statement` before each.
std::string middle_code(const std::string &statement = {});

class StudioTest : public ::testing::Test, public StudioDriver {
protected:
    void TearDown() override;

    // Writes chain.danbi with its kernels, and opens it.
    void open_chain(const std::string &statement = {}, const std::string &source_keys = {});
    studio::RunSession::Outcome outcome() const { return controllers().runs.outcome().value(); }

    TempFolder folder;
};

} // namespace danbi::test
