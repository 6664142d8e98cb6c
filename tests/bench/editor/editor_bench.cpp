// Times the canvas on 1,000 kernels, off screen. Every figure includes painting the whole view.
// The status is 1 if a target is missed.
#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/adding.h"
#include "app/studio/document/arranging.h"
#include "app/studio/document/copying.h"
#include "app/studio/document/editing.h"
#include "graphs/file/disk.h"
#include "graphs/model/lookup.h"
#include "tests/bench/editor/large_graph.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTemporaryDir>
#include <QUndoStack>

#include <cstdio>

namespace danbi::bench {
namespace {

using namespace studio;

constexpr double open_target_ms = 1000, edit_target_ms = 50, frame_target_ms = 1000.0 / 60;
constexpr int edit_repeats = 7, frames = 120, frames_per_sample = 3;
constexpr QSize view_size(1400, 900);

bool all_targets_met = true;

void report(const std::string &what, double ms, double target_ms)
{
    all_targets_met = all_targets_met && ms <= target_ms;
    std::printf("  %-52s %7.1f ms   target %6.1f%s\n", what.c_str(), ms, target_ms,
                ms <= target_ms ? "" : "   MISSED");
}

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

// The worst case for routing: every queue runs across the whole graph.
void scatter(graphs::Graph &graph)
{
    const std::vector<graphs::Kernel> before = graph.kernels;
    for (std::size_t i = 0; i < before.size(); ++i)
        graph.kernels[i].position = before[i * 387 % before.size()].position;
}

class Editor {
public:
    Editor(bool with_layout, int buffer_values)
    {
        const std::filesystem::path path = folder_.filePath("large.danbi").toStdString();
        if (const auto failure = graphs::save_file(path, large_graph_text(with_layout, buffer_values)))
            throw std::runtime_error(*failure);
        canvas_.resize(view_size);
        canvas_.show();
        canvas_.set_live_run(&run_);
        QApplication::processEvents();
        open_ms = timed([&] { (void)document_.open(path); });
        if (!document_.checked().plan || document_.graph().kernels.size() != 1000)
            throw std::runtime_error("the graph did not open as a valid one of 1,000 kernels");
        next_sample();
    }

    void time_edits(const std::string &suffix)
    {
        view_.zoom_to(1, {});
        view_.look_at(document_.diagram().card(id("k512"))->rect.center());
        double slowest_undo = 0;
        for (const auto &[name, edit] : edits()) {
            std::vector<double> doing, undoing;
            for (int i = 0; i < edit_repeats; ++i) {
                document_.select({id("k512")});
                doing.push_back(timed(edit));
                if (document_.undo_stack().index() != 1)
                    throw std::runtime_error(name + " was not one edit");
                undoing.push_back(timed([&] { document_.undo_stack().undo(); }));
            }
            report(name + suffix, median(doing), edit_target_ms);
            slowest_undo = std::max(slowest_undo, median(undoing));
        }
        report("slowest undo of those" + suffix, slowest_undo, edit_target_ms);
    }

    // Tidying itself waits for Graphviz, and has no target.
    void time_tidy()
    {
        std::printf("  %-52s %7.1f ms\n", "tidy", timed([&] { tidy(document_); }));
        report("undo tidy", timed([&] { document_.undo_stack().undo(); }), edit_target_ms);
    }

    void time_frames()
    {
        for (const double zoom : {1.0, 0.5, 0.3, 0.15, 0.08}) {
            view_.zoom_to(zoom, {});
            view_.look_at(document_.diagram().bounds().center());
            report("pan at " + std::to_string(qRound(zoom * 100)) + "%, mean frame",
                   mean_frame([&](int frame) {
                       view_.pan_by({frame % 60 < 30 ? 7.0 : -7.0, frame % 40 < 20 ? 3.0 : -3.0});
                   }),
                   frame_target_ms);
        }
        const QPointF centre = view_.rect().center();
        report("zoom between 8% and 250%, mean frame",
               mean_frame([&](int frame) { view_.zoom_by_steps(frame % 40 < 20 ? 1 : -1, centre); }),
               frame_target_ms);
    }

    double open_ms = 0;

private:
    ElementId id(std::string_view kernel) const
    {
        return graphs::find_name(document_.graph().kernels, kernel)->id;
    }

    std::vector<std::pair<std::string, std::function<void()>>> edits()
    {
        Document &document = document_;
        const NewNode block{std::string(palette_key::block_kernel)};
        const auto move_all = [this] {
            canvas_.perform(CanvasCommand::select_all);
            move_selection(document_, {10, 10});
        };
        return {
            {"move a kernel", [&] { move_selection(document, {20, 20}); }},
            {"move all kernels", move_all},
            {"scatter all kernels", [&] { document.edit("Scatter", scatter); }},
            {"rename a kernel", [&] { rename(document, id("k512"), "renamed"); }},
            {"change a parameter",
             [&] { document.edit("Gain", [](graphs::Graph &graph) { graph.params[0].value = 2.5; }); }},
            {"connect",
             [&] { drop_wire(document, {{id("k512"), Side::output}}, {id("k460"), Side::input, 1}); }},
            {"insert into a queue",
             [&, block] { add_into_queue(document, block, document.graph().queues[530].id, {}); }},
            {"duplicate", [&] { duplicate_selection(document); }},
            {"delete", [&] { remove(document, document.selection()); }},
        };
    }

    double timed(const std::function<void()> &work)
    {
        QElapsedTimer timer;
        timer.start();
        work();
        canvas_.surface()->update();
        QApplication::processEvents();
        return double(timer.nsecsElapsed()) / 1e6;
    }

    void next_sample() { run_.feed(launch::Sample{sample_of(document_.graph(), ++tick_)}); }

    double mean_frame(const std::function<void(int)> &step)
    {
        double total = 0;
        for (int frame = 0; frame < frames; ++frame)
            total += timed([&] {
                if (frame % frames_per_sample == 0)
                    next_sample();
                step(frame);
            });
        return total / frames;
    }

    QTemporaryDir folder_;
    Document document_;
    LiveRun run_;
    Canvas canvas_{document_};
    CanvasView &view_ = canvas_.view();
    int tick_ = 0;
};

void run_all()
{
    std::printf("The editor's canvas: 1,000 kernels, %d x %d pixels, overlay on\n", view_size.width(),
                view_size.height());
    {
        Editor editor(true, 16);
        report("open", editor.open_ms, open_target_ms);
        editor.time_edits("");
        editor.time_frames();
        editor.time_tidy();
    }
    report("open with no layout", Editor(false, 16).open_ms, open_target_ms);
    Editor(true, 1'000'000).time_edits(", a million values");
}

} // namespace
} // namespace danbi::bench

int main(int argc, char **argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    danbi::bench::run_all();
    return danbi::bench::all_targets_met ? 0 : 1;
}
