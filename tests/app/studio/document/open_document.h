// A document in a folder of its own, with short ways to name its parts. Shared with the canvas's tests.
#pragma once

#include "app/studio/document/diagram.h"
#include "app/studio/document/document.h"
#include "graphs/model/lookup.h"
#include "tests/support/temp_folder.h"

#include <QUndoStack>

#include <gtest/gtest.h>

namespace danbi::studio {

// read -> work -> write, and a loose kernel below them. Not as the writer would write it.
inline constexpr std::string_view pipeline = R"(format = 2   # kept as typed

[params]
gain=2.50

# Reads the samples.
[[kernel]]
name = "read"
use = "io.read"
type = "i32"
params = { path = "in.raw" }

[[kernel]]
name = "work"
parallel = true
inputs = [{ name = "in", type = "i32" }, { name = "side", type = "i32" }]
outputs = [{ name = "out", type = "i32" }, { name = "rest", type = "i32" }]
params = { gain = "$gain" }

[[kernel]]
name = "write"
use = "io.write"
type = "i32"
params = { path = "-" }

[[kernel]]
name = "loose"
inputs = [{ name = "in", type = "f32", pop = 1 }]
outputs = [{ name = "out", type = "f32", push = 1 }]

[[queue]]
from = "read.out"
to = "work.in"

[[queue]]
from = "work.out"
to = "write.in"
capacity = 64

[layout]
read = [0, 0]
work = [300, 0]
write = [620, 0]
loose = [300, 300]
)";

class OpenDocument : public testing::Test {
protected:
    void open(std::string_view text)
    {
        ASSERT_EQ(document.open(folder.write("graph.danbi", text)), std::nullopt);
    }

    const graphs::Graph &graph() const { return document.graph(); }
    const Card &card(std::string_view name) const
    {
        return present(graphs::find_name(document.diagram().cards, name));
    }
    const graphs::Kernel &kernel(std::string_view name) const
    {
        return present(graphs::find_name(graph().kernels, name));
    }
    ElementId id(std::string_view name) const { return card(name).id; }
    int steps() const { return document.undo_stack().index(); }

    const graphs::Queue &queue_into(std::string_view input) const
    {
        const auto found =
            std::ranges::find(graph().queues, graphs::PortRef::parse(input), &graphs::Queue::to);
        return present(found == graph().queues.end() ? nullptr : &*found);
    }

    // "KERNEL.PORT", or the name of any other node.
    Socket socket(std::string_view text) const
    {
        for (const Socket &each : sockets_of(card(text.substr(0, text.find('.')))))
            if (document.diagram().text(each) == text)
                return each;
        throw std::out_of_range("no such port");
    }

    test::TempFolder folder;
    Document document;

private:
    template <class T>
    static const T &present(const T *found)
    {
        if (!found)
            throw std::out_of_range("no such element");
        return *found;
    }
};

} // namespace danbi::studio
