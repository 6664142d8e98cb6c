// Any run of edits can be undone and redone, step by step, to the very same bytes.
#include "tests/app/studio/document/open_document.h"

#include "app/studio/document/adding.h"
#include "app/studio/document/arranging.h"
#include "app/studio/document/copying.h"
#include "app/studio/document/editing.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"

#include <rapidcheck.h>

#include <random>

namespace danbi::studio {
namespace {

// Goes on from the pipeline's [layout].
constexpr std::string_view twin_queues = R"(twin = [620, 300]

[[queue]]  # the first of two between the same kernels
from = "work.rest"
to = "twin.a"

[[kernel]]
name = "twin"
inputs = [{ name = "a", type = "i32" }, { name = "b", type = "i32" }]

# The second.
[[queue]]
from = "work.rest"
to = "twin.b"
capacity = 1_000
)";

class RandomEdit {
public:
    RandomEdit(Document &document, unsigned seed) : document_(document), random_(seed) {}

    void make()
    {
        const Diagram &diagram = document_.diagram();
        const NewNode node{pick(palette_entries(document_)).key};
        const QPointF place(double(random_() % 900), double(random_() % 600));
        if (diagram.edges.empty() || random_() % 8 == 0) {
            add_node(document_, node, place);
            if (diagram.edges.empty())
                connect_any({any_socket()});
            return;
        }
        const Edge edge = pick(diagram.edges);
        const ElementId card = pick(diagram.cards).id;
        document_.select({card, pick(diagram.cards).id, pick(diagram.cards).id});
        const std::vector<std::function<void()>> edits{
            [&] { remove(document_, {card}); },
            [&] { remove(document_, {edge.id}); },
            [&] { remove(document_, {diagram.pin(any_socket())->id}); },
            [&] { rename(document_, card, "k" + std::to_string(random_() % 5), "name"); },
            [&] { add_port(document_, card, any_socket().side); },
            [&] { connect_any({any_socket()}); },
            [&] { connect_any({any_socket()}); },
            [&] { connect_any({random_() % 2 ? edge.from : edge.to, edge}); },
            [&] { disconnect(document_, any_socket()); },
            [&] { add_on_wire(document_, node, any_socket(), place); },
            [&] { add_into_queue(document_, node, edge.id, place); },
            [&] { move_selection(document_, place, "nudge"); },
            [&] { align_selection(document_, Qt::Vertical, Alignment::centre); },
            [&] { duplicate_selection(document_); },
            [&] { paste(document_, copy_selection(document_), place); },
            [&] { apply_capacity(document_, edge.input.text(), random_() % 100); },
            [&] {
                document_.edit("Reorder",
                               [&](graphs::Graph &graph) { std::ranges::shuffle(graph.queues, random_); });
            },
        };
        pick(edits)();
    }

private:
    template <class T>
    T pick(const std::vector<T> &all)
    {
        return all.at(random_() % all.size());
    }

    std::vector<Socket> all_sockets() const
    {
        std::vector<Socket> sockets;
        for (const Card &card : document_.diagram().cards)
            std::ranges::copy(sockets_of(card), std::back_inserter(sockets));
        return sockets;
    }

    Socket any_socket()
    {
        if (all_sockets().empty())
            add_node(document_, {std::string(palette_key::block_kernel)}, {});
        return pick(all_sockets());
    }

    void connect_any(const LooseWire &wire)
    {
        std::vector<Socket> targets = all_sockets();
        std::ranges::shuffle(targets, random_);
        for (const Socket &target : targets)
            if (wire.anchor.node == 0 || drop_wire(document_, wire, target))
                return;
    }

    Document &document_;
    std::mt19937 random_;
};

using UndoProperty = OpenDocument;

TEST_F(UndoProperty, RandomEditsAllUndoneSaveTheOriginalBytes)
{
    const std::string original = std::string(pipeline) + std::string(twin_queues);
    open(original);
    QUndoStack &stack = document.undo_stack();

    const bool holds = rc::check([&](const std::vector<unsigned> &seeds) {
        stack.setIndex(0);
        // Written afresh, since Document::text() may answer from the bytes that it read.
        std::map<int, std::string> texts{{0, graphs::write_graph(graph())}};
        for (const unsigned seed : seeds) {
            RandomEdit(document, seed).make();
            texts[stack.index()] = graphs::write_graph(graph());
        }
        const int last = stack.index();
        // Saving moves new kernels and queues beside their neighbours, and changes nothing else.
        graphs::Graph saved = graphs::read_graph(document.text()).graph.value();
        RC_ASSERT(std::ranges::is_permutation(saved.kernels, graph().kernels));
        RC_ASSERT(std::ranges::is_permutation(saved.queues, graph().queues));
        saved.kernels = graph().kernels;
        saved.queues = graph().queues;
        RC_ASSERT(saved == graph());

        for (const bool forward : {false, true, false})
            while (stack.index() != (forward ? last : 0)) {
                stack.setIndex(stack.index() + (forward ? 1 : -1));
                if (texts.contains(stack.index()))
                    RC_ASSERT(graphs::write_graph(graph()) == texts[stack.index()]);
            }
        RC_ASSERT(document.text() == original);
    });
    EXPECT_TRUE(holds);
}

} // namespace
} // namespace danbi::studio
