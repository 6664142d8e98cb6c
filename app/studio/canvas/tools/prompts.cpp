// Each prompt is a list of choices made from the document and what has been typed.
#include "app/studio/canvas/tools/prompts.h"

#include "app/studio/canvas/tools/wording.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/canvas/view/chooser.h"
#include "app/studio/document/adding.h"
#include "app/studio/document/editing.h"
#include "graphs/model/edits.h"
#include "graphs/model/names.h"

namespace danbi::studio {
namespace {

constexpr std::size_t most_choices = 100;
constexpr double readable_zoom = 0.6;

QPoint below(CanvasView &view, ElementId id)
{
    const QRectF rect = view.drawing().rect_of(id);
    view.bring_into_view(rect);
    return view.mapFromScene(rect.bottomLeft()) + QPoint(0, 8);
}

// The choices of what to add: the palette's entries that match and fit, and a kernel of the user's own with
// the name that is typed.
class EntryChoices {
public:
    using Fits = std::function<bool(const std::string &key)>;
    using Add = std::function<ElementId(const NewNode &)>;

    EntryChoices(CanvasView &view, Fits fits, Add add)
        : view_(&view),
          entries_(palette_entries(view.document())),
          fits_(std::move(fits)),
          add_(std::move(add))
    {}

    std::vector<Choice> operator()(const QString &typed)
    {
        std::vector<Choice> choices, weak;
        const PaletteEntry *unfit = nullptr;
        for (const auto &[entry, is_weak] : search_palette(entries_, typed)) {
            if (typed.isEmpty() && entry->is_preset())
                continue;
            if (fits(entry->key))
                (is_weak ? weak : choices)
                    .push_back({entry->full_title(), entry->note.section('\n', 0, 0), adding({entry->key})});
            else if (!unfit && !is_weak && !entry->use.empty())
                unfit = entry;
        }
        // An ending such as .c or .py asks for a new kernel, whatever else matches.
        const bool names_a_file = typed.contains('.') && graphs::has_known_ending(typed.toStdString());
        if (choices.empty() && unfit && !names_a_file)
            choices.push_back(
                {unfit->full_title(), CanvasView::tr("Its ports or their types do not fit here")});
        const std::vector<Choice> own = own_kernels(typed);
        choices.insert(names_a_file ? choices.begin() : choices.end(), own.begin(), own.end());
        choices.insert(choices.end(), weak.begin(), weak.end());
        return choices;
    }

private:
    // Each answer costs a check of the entry, so only those that match are asked, and only once.
    bool fits(const std::string &key)
    {
        const auto known = fitting_.find(key);
        return known != fitting_.end() ? known->second : fitting_.emplace(key, fits_(key)).first->second;
    }

    std::function<void()> adding(NewNode node) const
    {
        return [view = view_, add = add_, node = std::move(node)] {
            view->bring_into_view(view->drawing().rect_of(add(node)));
        };
    }

    std::vector<Choice> own_kernels(const QString &typed)
    {
        const std::filesystem::path file = typed.toStdString();
        const graphs::Language language = graphs::language_of(file);
        const std::string name = graphs::to_identifier(
            (graphs::has_known_ending(file) ? file.parent_path() / file.stem() : file).string());
        const QString in = language == graphs::Language::c
                               ? ""
                               : CanvasView::tr(" in %1").arg(qt(graphs::language_name(language)));
        std::vector<Choice> choices;
        for (const PaletteEntry &entry : entries_)
            if (!typed.isEmpty() &&
                (entry.key == palette_key::block_kernel || entry.key == palette_key::dynamic_kernel) &&
                fits(entry.key))
                choices.push_back({qt(name), CanvasView::tr("New %1").arg(entry.title.toLower()) + in,
                                   adding({entry.key, name, language})});
        return choices;
    }

    CanvasView *view_;
    std::vector<PaletteEntry> entries_;
    Fits fits_;
    Add add_;
    std::map<std::string, bool> fitting_;
};

void offer_entries(CanvasView &view, QPoint at, const QString &prompt, EntryChoices::Fits fits,
                   EntryChoices::Add add)
{
    new Chooser(view, at, prompt, EntryChoices(view, std::move(fits), std::move(add)));
}

// Offers each of `wires` every pin that would take it.
void offer_targets(CanvasView &view, ElementId near, const QString &prompt, std::vector<LooseWire> wires,
                   bool are_tickets)
{
    new Chooser(
        view, below(view, near), prompt,
        [&document = view.document(), wires = std::move(wires), are_tickets](const QString &typed) {
            const Diagram &diagram = document.diagram();
            std::vector<Choice> choices;
            for (const LooseWire &wire : wires)
                for (const Card &card : diagram.cards)
                    for (const Socket &target : sockets_of(card)) {
                        if (choices.size() == most_choices || is_ticket_link(wire, target) != are_tickets)
                            continue;
                        const bool is_forward = are_tickets || wire.anchor.side == Side::output;
                        const QString text = qt(diagram.text(is_forward ? wire.anchor : target) + " → " +
                                                diagram.text(is_forward ? target : wire.anchor));
                        const bool is_there =
                            wire.moved && (wire.moved->from == target || wire.moved->to == target);
                        if (!is_there && matches(text, typed) && drop_fault(document, wire, target).empty())
                            choices.push_back(
                                {text, as_sentence(drop_result(document, wire, target)),
                                 [&document, wire, target] { drop_wire(document, wire, target); }});
                    }
            return choices;
        });
}

// Outputs first, since most queues are drawn forward.
std::vector<LooseWire> wires_from(const Card &card)
{
    std::vector<LooseWire> wires;
    for (const Socket &socket : sockets_of(card))
        wires.push_back({socket});
    std::ranges::stable_partition(wires,
                                  [](const LooseWire &wire) { return wire.anchor.side == Side::output; });
    return wires;
}

using Judge = std::function<std::string(const std::string &)>;

void ask_name(CanvasView &view, QPoint at, const QString &verb, const std::string &name, Judge fault_of,
              std::function<void(const std::string &)> take)
{
    const auto source = [verb, fault_of = std::move(fault_of), take = std::move(take)](const QString &typed) {
        const std::string fault = fault_of(typed.toStdString());
        if (!fault.empty())
            return std::vector<Choice>{{as_sentence(fault)}};
        return std::vector<Choice>{{verb.arg(typed), {}, [take, typed] { take(typed.toStdString()); }}};
    };
    new Chooser(view, at, CanvasView::tr("Name"), source, qt(name));
}

} // namespace

void prompt_for_node(CanvasView &view, QPointF centre)
{
    Document &document = view.document();
    offer_entries(
        view, view.mapFromScene(centre), CanvasView::tr("Search, or name a new kernel"),
        [](const std::string &) { return true; },
        [&document, centre](const NewNode &node) { return add_node(document, node, centre); });
}

void prompt_for_wire_end(CanvasView &view, const Socket &anchor, QPointF pin)
{
    Document &document = view.document();
    offer_entries(
        view, view.mapFromScene(pin),
        CanvasView::tr("Connect %1 to…").arg(qt(document.diagram().text(anchor))),
        [&document, anchor](const std::string &key) { return fits_on_wire(document, key, anchor); },
        [&document, anchor, pin](const NewNode &node) { return add_on_wire(document, node, anchor, pin); });
}

void prompt_for_insertion(CanvasView &view, ElementId queue)
{
    Document &document = view.document();
    const QPointF centre = view.drawing().rect_of(queue).center();
    offer_entries(
        view, below(view, queue), CanvasView::tr("Insert into the queue…"),
        [&document, queue](const std::string &key) { return fits_into_queue(document, key, queue); },
        [&document, queue, centre](const NewNode &node) {
            return add_into_queue(document, node, queue, centre);
        });
}

void prompt_for_connection(CanvasView &view, ElementId node)
{
    offer_targets(view, node, CanvasView::tr("Connect…"), wires_from(*view.document().diagram().card(node)),
                  false);
}

void prompt_for_rewiring(CanvasView &view, const Edge &edge)
{
    std::vector<LooseWire> wires;
    for (const Socket &kept : {edge.from, edge.to})
        if (kept.node != 0)
            wires.push_back({kept, edge});
    offer_targets(view, edge.id, CanvasView::tr("Move an end…"), std::move(wires), false);
}

void prompt_for_ticket_link(CanvasView &view, ElementId kernel)
{
    offer_targets(view, kernel, CanvasView::tr("Link issuer → server…"),
                  wires_from(*view.document().diagram().card(kernel)), true);
}

void prompt_for_name(CanvasView &view, ElementId element, const std::string &name, ElementId node)
{
    Document &document = view.document();
    ask_name(
        view, below(view, node), CanvasView::tr("Rename to %1"), name,
        [&document, element](const std::string &typed) {
            return graphs::rename_fault(document.graph(), element, typed);
        },
        [&document, element](const std::string &typed) { rename(document, element, typed); });
}

void prompt_for_subgraph(CanvasView &view)
{
    Document &document = view.document();
    ask_name(
        view, below(view, document.selection().front()), CanvasView::tr("Move the selection into %1.danbi"),
        graphs::unique_name(document.graph().kernels, "part"),
        [&document](const std::string &typed) { return subgraph_name_fault(document, typed); },
        [&view](const std::string &typed) {
            emit view.hint_changed(as_sentence(make_subgraph(view.document(), typed)));
        });
}

void prompt_to_find(CanvasView &view)
{
    new Chooser(view, {view.width(), 0}, CanvasView::tr("Find a kernel, port, buffer or note"),
                [&view](const QString &typed) {
                    std::vector<Choice> by_name, by_contents;
                    for (const Card &card : view.document().diagram().cards) {
                        const QString name = qt(card.name);
                        if (!matches(searchable_text(card), typed))
                            continue;
                        (matches(name, typed) ? by_name : by_contents)
                            .push_back({name, summary_of(card), [&view, id = card.id] {
                                            view.document().select({id});
                                            if (view.zoom() < readable_zoom)
                                                view.zoom_to(1, {});
                                            view.look_at(view.drawing().rect_of(id).center());
                                        }});
                    }
                    std::ranges::stable_partition(by_name,
                                                  [&](const Choice &choice) { return choice.text == typed; });
                    by_name.insert(by_name.end(), by_contents.begin(), by_contents.end());
                    by_name.resize(std::min(by_name.size(), most_choices));
                    return by_name;
                });
}

} // namespace danbi::studio
