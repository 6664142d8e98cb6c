// When calls are collected, and the traces that --trace and the editor write of them.
#include "tests/app/studio/profiler/planted.h"

#include "app/studio/profiler/model/trace_file.h"
#include "tests/support/command.h"
#include "tests/support/graph_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace danbi::test {
namespace {

// What a trace holds, after checking what Chrome's format asks of each event.
struct Trace {
    explicit Trace(const std::string &text)
    {
        QJsonParseError error;
        const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(text), &error);
        EXPECT_EQ(error.error, QJsonParseError::NoError) << error.errorString().toStdString();
        const QJsonArray events = document["traceEvents"].toArray();
        for (const QJsonValue event : events) {
            EXPECT_TRUE(event["name"].isString() && event["pid"].isDouble());
            if (event["ph"] == "X")
                add_slice(event);
            if (event["ph"] == "C") {
                const QJsonObject values = event["args"].toObject();
                EXPECT_TRUE(event["ts"].isDouble() && !values.isEmpty() && values.begin()->isDouble());
                counters << event["name"].toString();
            }
        }
    }

    void add_slice(const QJsonValue &event)
    {
        ASSERT_TRUE(event["ts"].isDouble() && event["dur"].isDouble() && event["tid"].isDouble());
        double &free_from = threads[event["tid"].toInt()];
        EXPECT_GE(event["ts"].toDouble() + 1e-4, free_from) << "slices of one thread overlap";
        free_from = event["ts"].toDouble() + event["dur"].toDouble();
        ++slices[event["name"].toString()];
        microseconds[event["name"].toString()] += event["dur"].toDouble();
    }

    std::map<int, double> threads;
    std::map<QString, int> slices;
    std::map<QString, double> microseconds;
    QStringList counters;
};

TEST(TraceFlag, WritesASlicePerCallAndCountersOfFill)
{
    const TempFolder folder;
    folder.write("counted.c", R"(#include "counted.gen.h"
#include <stdio.h>
#include <unistd.h>
static int calls;
danbi_status counted_fire(const counted_kernel *k, size_t n)
{
    usleep(2000);
    ++calls;
    k->out[0] = 0;
    for (size_t i = 1; i < n; ++i)
        k->out[i] = 1;
    return calls < 60 ? DANBI_OK : danbi_done_after(k, n);
}
danbi_status counted_finish(const counted_kernel *k)
{
    return printf("%d", calls) > 0 ? DANBI_OK : danbi_fail(k, "cannot print");
})");
    folder.write("graph.danbi",
                 GraphText()
                     .kernel("counted", R"(outputs = [{ name = "out", type = "u8", push = 1 }])")
                     .io("write", "")
                     .queues("counted > write"));
    const CommandResult result = run_danbi({"run", "graph.danbi", "--workers", "2", "--trace", "trace.json"},
                                           {.folder = folder.path()});
    ASSERT_EQ(result.status, 0) << result.err;
    Trace trace(folder.read("trace.json"));
    EXPECT_EQ(trace.slices["counted"], std::stoi(result.out));
    EXPECT_GE(trace.microseconds["counted"], 60 * 2000);
    EXPECT_GT(trace.slices["write"], 0);
    EXPECT_THAT(trace.counters, testing::Contains(Says("write.in")));
}

TEST(TraceFile, KeepsNamesAsTextAndHoldsOnlyTheChosenSpan)
{
    const TempFolder folder;
    studio::Profile profile;
    profile.feed(launch::Hello{.threads = {"a \"thread\"\n"}});
    profile.feed(
        launch::Calls{0, {{0, 1000, 0}, {2000, 1005, 0}, {3005, 10, launch::Call::stall}, {9000, 10, 0}}});
    profile.feed(launch::End{{.seconds = 1e-5, .kernels = {{.name = "a\\\"{}"}}}});
    profile.set_span(studio::Span{1500, 4000});
    EXPECT_EQ(studio::TraceFile(profile).save(studio::qt_path(folder / "trace.json")), "");
    const Trace trace(folder.read("trace.json"));
    EXPECT_EQ(trace.microseconds, (std::map<QString, double>{{"a\\\"{}", 1.005}, {"stall", 0.01}}));
    EXPECT_THAT(studio::TraceFile(profile).save(studio::qt_path(folder / "none/trace.json")),
                Says("none/trace.json"));
}

using Profiles = ProfilerTest;

TEST_F(Profiles, CollectEveryCallAndSaveItWhileAPlainRunCollectsNone)
{
    open_planted({.items = 30, .middle = "doze(3000);"});
    profile_until_it_ends();
    widget("Lanes");
    expect_file_dialog(folder / "saved.json");
    click("Save the trace");
    wait_until([this] { return text_of("Status").startsWith("Wrote"); });
    Trace trace(folder.read("saved.json"));
    EXPECT_GE(trace.microseconds["middle"], 30 * 3000);
    EXPECT_THAT(trace.counters, testing::Contains("source.out -> middle.in"));

    run_until_it_ends();
    EXPECT_EQ(profile().calls().count(), 0);
    wait_until([this] { return shows("Press F7"); });
}

TEST_F(Profiles, CanStartInTheMiddleOfARun)
{
    open_planted({.items = -1, .middle = "doze(1000);"});
    run_until_it_is_live();
    const qint64 process = controllers().runs.session().process_id();
    press("F7");
    wait_until([this] { return profile().calls().count() > 0; });
    EXPECT_EQ(controllers().runs.session().process_id(), process);
}

} // namespace
} // namespace danbi::test
