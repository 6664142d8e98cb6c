// A command's condition stands beside its effect, so that a menu never offers what would do nothing.
#include "app/studio/canvas/tools/commands.h"

#include "app/studio/canvas/tools/prompts.h"
#include "app/studio/canvas/tools/stepping.h"
#include "app/studio/canvas/tools/wording.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/canvas/view/minimap.h"
#include "app/studio/document/arranging.h"
#include "app/studio/document/copying.h"
#include "app/studio/document/editing.h"
#include "graphs/model/lookup.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

#include <unordered_set>

namespace danbi::studio {
namespace {

using Effect = std::function<void()>;
using Command = CanvasCommand;

Effect only_if(bool applies, Effect effect)
{
    return applies ? std::move(effect) : nullptr;
}

// A clipping goes as plain text, which any text editor can read and write, and the folder that its paths
// start from goes beside it.
constexpr const char *folder_mime_type = "application/x-danbi-folder";

void copy_to_clipboard(const Document &document)
{
    const Clipping clipping = copy_selection(document);
    auto *data = new QMimeData;
    data->setText(qt(clipping.text));
    data->setData(folder_mime_type, QByteArray::fromStdString(clipping.folder.string()));
    QGuiApplication::clipboard()->setMimeData(data);
}

std::string paste_from_clipboard(Document &document, std::optional<QPointF> corner)
{
    const QMimeData *data = QGuiApplication::clipboard()->mimeData();
    return paste(document,
                 data ? Clipping{data->text().toStdString(), data->data(folder_mime_type).toStdString()}
                      : Clipping(),
                 corner);
}

// The selection, as commands ask about it.
struct Subject {
    CanvasView &view;
    std::optional<QPointF> pointer;
    Document &document = view.document();
    std::vector<const Card *> cards = selected_cards(document);
    ElementId id = document.selected();
    const Card *card = document.diagram().card(id);
    const Edge *edge = card ? nullptr : document.diagram().edge(id);

    bool is_own_kernel() const { return card && card->kind == Card::Kind::own_kernel; }
    bool is_queue() const { return edge && edge->is_queue(); }
    bool has_kernels() const { return std::ranges::any_of(cards, &Card::is_kernel); }
    bool all_kernels_have(bool Card::*flag, bool value) const
    {
        return has_kernels() && std::ranges::all_of(cards, [&](const Card *each) {
                   return !each->is_kernel() || each->*flag == value;
               });
    }
};

void set_in_selection(const Subject &s, const QString &label, bool graphs::Kernel::*flag, bool value)
{
    const std::unordered_set selected(s.document.selection().begin(), s.document.selection().end());
    s.document.edit(label, [&](graphs::Graph &graph) {
        for (graphs::Kernel &kernel : graph.kernels)
            if (selected.contains(kernel.id))
                kernel.*flag = value;
    });
}

void toggle_bypass(const Subject &s)
{
    const bool bypass = !s.all_kernels_have(&Card::bypass, true);
    for (const Card *card : s.cards)
        if (const std::string fault =
                bypass && card->is_kernel() ? graphs::bypass_fault(*s.document.interface(card->id)) : "";
            !fault.empty()) {
            emit s.view.hint_changed(
                CanvasView::tr("%1 cannot be bypassed: %2").arg(qt(card->name), qt(fault)));
            return;
        }
    set_in_selection(s, CanvasView::tr("Switch bypass"), &graphs::Kernel::bypass, bypass);
}

// With no mouse to point, a new kernel follows the selected one.
void quick_add(const Subject &s)
{
    const auto is_free = [](const Pin &pin) { return !pin.connected; };
    if (s.is_queue()) {
        prompt_for_insertion(s.view, s.id);
    } else if (s.card && std::ranges::any_of(s.card->outputs, is_free)) {
        const Socket output{s.id, Side::output,
                            int(std::ranges::find_if(s.card->outputs, is_free) - s.card->outputs.begin())};
        prompt_for_wire_end(s.view, output, s.view.drawing().point_of(output) + QPointF(110, 0));
    } else {
        prompt_for_node(s.view, s.pointer.value_or(s.view.visible_rect().center()));
    }
}

// The first fix of the selected element, or else that of a deadlock.
Effect fix_for(const Subject &s)
{
    for (const graphs::Problem &problem : problems_of(s.document, s.id))
        if (problem.fix)
            return [s, problem] { apply_fix(s.document, problem); };
    for (const Tag &tag : s.view.drawing().tags)
        if (tag.click)
            return [s, tag] { tag.click(s.document); };
    return nullptr;
}

void select_all(Document &document)
{
    std::vector<ElementId> ids;
    for (const Card &card : document.diagram().cards)
        ids.push_back(card.id);
    document.select(std::move(ids));
}

void reveal_selection(const Subject &s)
{
    if (!s.document.selection().empty())
        s.view.bring_into_view(s.view.drawing().rect_of(s.document.selection().front()));
}

Effect edit_command(const Subject &s, Command command)
{
    const bool has_cards = !s.cards.empty();
    switch (command) {
    case Command::cut:
        return only_if(has_cards, [s] {
            copy_to_clipboard(s.document);
            remove(s.document, s.document.selection());
        });
    case Command::copy:
        return only_if(has_cards, [s] { copy_to_clipboard(s.document); });
    case Command::paste:
        return only_if(s.document.is_readable(), [s] {
            emit s.view.hint_changed(as_sentence(paste_from_clipboard(s.document, s.pointer)));
            reveal_selection(s);
        });
    case Command::duplicate:
        return only_if(has_cards, [s] {
            duplicate_selection(s.document);
            reveal_selection(s);
        });
    case Command::remove:
        return only_if(!s.document.selection().empty(), [s] { remove(s.document, s.document.selection()); });
    case Command::select_all:
        return only_if(!s.document.diagram().cards.empty(), [s] { select_all(s.document); });
    case Command::rename:
        return only_if(s.card, [s] { prompt_for_name(s.view, s.id, s.card->name, s.id); });
    default:
        return only_if(!s.document.diagram().cards.empty(), [s] { prompt_to_find(s.view); });
    }
}

Effect graph_command(const Subject &s, Command command)
{
    using graphs::find_id, graphs::Graph;
    switch (command) {
    case Command::quick_add:
        return only_if(s.document.is_readable(), [s] { quick_add(s); });
    case Command::add_input:
    case Command::add_output:
        return only_if(s.is_own_kernel(), [s, command] {
            add_port(s.document, s.id, command == Command::add_input ? Side::input : Side::output);
        });
    case Command::connect:
        if (s.edge)
            return [s] { prompt_for_rewiring(s.view, *s.edge); };
        return only_if(s.card && !sockets_of(*s.card).empty(), [s] { prompt_for_connection(s.view, s.id); });
    case Command::link_ticket:
        return only_if(s.card && s.card->parallel && s.card->kind != Card::Kind::subgraph,
                       [s] { prompt_for_ticket_link(s.view, s.id); });
    case Command::next_queue:
        return only_if(s.id != 0,
                       [s] { s.view.reveal(next_line(s.document.diagram(), s.view.walked_card, s.id)); });
    case Command::toggle_parallel:
        return only_if(s.is_own_kernel(), [s] {
            s.document.edit(CanvasView::tr("Switch parallel"),
                            [&](Graph &graph) { find_id(graph.kernels, s.id)->parallel ^= true; });
        });
    case Command::toggle_feedback:
        return only_if(s.is_queue(), [s] {
            s.document.edit(CanvasView::tr("Switch feedback"),
                            [&](Graph &graph) { find_id(graph.queues, s.id)->feedback ^= true; });
        });
    case Command::toggle_disabled:
        return only_if(s.has_kernels(), [s] {
            set_in_selection(s, CanvasView::tr("Switch disabled"), &graphs::Kernel::enabled,
                             s.all_kernels_have(&Card::enabled, false));
        });
    case Command::toggle_bypass:
        return only_if(s.has_kernels(), [s] { toggle_bypass(s); });
    case Command::open:
        return only_if(s.id != 0, [s] { emit s.view.open_requested(s.id); });
    case Command::make_subgraph:
        return only_if(s.has_kernels(), [s] { prompt_for_subgraph(s.view); });
    case Command::apply_fix:
        return fix_for(s);
    default:
        return only_if(!s.document.diagram().cards.empty(), [s] {
            tidy(s.document);
            s.view.fit_legibly();
        });
    }
}

Effect arrange_command(const Subject &s, Command command)
{
    // Three alignments across, three down, and then the two distributions.
    const int index = static_cast<int>(command) - static_cast<int>(Command::align_left);
    if (command >= Command::distribute_across)
        return only_if(s.cards.size() > 2, [s, command] {
            distribute_selection(s.document,
                                 command == Command::distribute_across ? Qt::Horizontal : Qt::Vertical);
        });
    return only_if(s.cards.size() > 1, [s, index] {
        align_selection(s.document, index < 3 ? Qt::Horizontal : Qt::Vertical,
                        static_cast<Alignment>(index % 3));
    });
}

Effect view_command(CanvasView &view, Command command)
{
    const QPointF centre = view.viewport()->rect().center();
    switch (command) {
    case Command::zoom_in:
    case Command::zoom_out:
        return [&view, centre, command] { view.zoom_by_steps(command == Command::zoom_in ? 1 : -1, centre); };
    case Command::actual_size:
        return [&view, centre] { view.zoom_to(1, centre); };
    case Command::toggle_snap:
        return [&view] { view.snaps = !view.snaps; };
    case Command::toggle_minimap:
        return [&view] { view.minimap().set_wanted(!view.minimap().is_wanted()); };
    default:
        return [&view] { view.fit(); };
    }
}

} // namespace

std::function<void()> bind_command(CanvasView &view, CanvasCommand command, std::optional<QPointF> pointer)
{
    const Subject subject{view, pointer};
    switch (canvas_commands()[static_cast<std::size_t>(command)].menu) {
    case CanvasMenu::edit:
        return edit_command(subject, command);
    case CanvasMenu::graph:
        return graph_command(subject, command);
    case CanvasMenu::arrange:
        return arrange_command(subject, command);
    case CanvasMenu::view:
        break;
    }
    return view_command(view, command);
}

std::optional<bool> switch_state(CanvasView &view, CanvasCommand command)
{
    switch (command) {
    case Command::toggle_parallel: {
        const Subject subject{view};
        return subject.card && subject.card->parallel;
    }
    case Command::toggle_feedback: {
        const Subject subject{view};
        return subject.edge && subject.edge->kind == Edge::Kind::feedback;
    }
    case Command::toggle_disabled:
        return Subject{view}.all_kernels_have(&Card::enabled, false);
    case Command::toggle_bypass:
        return Subject{view}.all_kernels_have(&Card::bypass, true);
    case Command::toggle_snap:
        return view.snaps;
    case Command::toggle_minimap:
        return view.minimap().is_wanted();
    default:
        return std::nullopt;
    }
}

} // namespace danbi::studio
