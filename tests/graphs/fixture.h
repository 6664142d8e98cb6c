// Short ways to write a graph, and a folder to check it in.
#pragma once

#include "graphs/analysis/check.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "graphs/model/lookup.h"
#include "tests/support/temp_folder.h"

#include <gtest/gtest.h>

namespace danbi::graphs {

// Throws unless it can be read. It is not migrated, since the sample pack is not the built-in one.
Graph parsed(const std::string &text);

// What `danbi fmt` makes of it.
std::string formatted(const std::string &text);

// Throws unless `from` occurs.
std::string replaced(std::string text, const std::string &from, const std::string &to);

testing::AssertionResult contains(const std::string &text, const std::string &part);

// Tables. Ports carry i64, and an empty rate leaves the port out.
std::string block(const std::string &name, const std::string &pop, const std::string &push,
                  const std::string &more = {});
std::string queue(const std::string &from, const std::string &to, const std::string &more = {});

// source -> square -> sink, with the parameter n = 4.
extern const std::string pipeline;

// Uses every key, and is in canonical form.
extern const std::string everything;

class Checking : public testing::Test {
protected:
    Checking();

    // Sets `graph`, and returns the problems, one a line, without the folder.
    std::string problems_of(const std::string &text);
    std::string problems();
    Plan plan_of(const std::string &text); // throws on any problem
    const Interface &interface_of(const std::string &kernel);

    test::TempFolder folder;
    CheckContext context;
    Graph graph;
    CheckResult result;
};

} // namespace danbi::graphs
