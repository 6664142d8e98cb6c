// Reading what other programs say: the run protocol, statistics, diagnostics and dependency files.
#include "app/services/launch/diagnostics.h"
#include "app/services/launch/protocol.h"
#include "app/services/launch/search_paths.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

namespace danbi::launch {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Severity = Diagnostic::Severity;

constexpr std::string_view conversation =
    R"({"type":"hello","protocol":1,"name":"demo","pid":42,"new_field":[]}
{"type":"of the future"}
garbage
{"type":"sample","kernels":7,"queues":[]}
{"type":"grew","from":"a.out","to":"b.in","capacity":64}
{"type":"deadlock","message":"stuck","waits":[{"kernel":"a","from":"a.out","to":"b.in","wants":"room"}],"fix":{"from":"a.out","to":"b.in","capacity":9}}
{"type":"end","status":"deadlock","kernels":[{"name":"a","firings":18446744073709551615}],"queues":[{"from":"a.out","to":"b.in","left":3}]}
{"type":"warning","message":"cut off)";

TEST(Protocol, MessagesSurviveAnyCutAndWhatIsUnknownIsSkipped)
{
    for (const std::size_t piece : {1, 7, 1000}) {
        MessageReader reader;
        std::vector<Message> messages;
        for (std::size_t at = 0; at < conversation.size(); at += piece)
            std::ranges::move(reader.feed(conversation.substr(at, piece)), std::back_inserter(messages));

        ASSERT_EQ(messages.size(), 4U);
        EXPECT_EQ(std::get<Hello>(messages[0]).pid, 42);
        EXPECT_EQ(std::get<Grew>(messages[1]).queue.capacity, 64U);
        EXPECT_EQ(std::get<Deadlock>(messages[2]).waits.at(0).wants, Wants::room);
        EXPECT_EQ(std::get<Deadlock>(messages[2]).fix.value().capacity, 9U);
        const RunStats &stats = std::get<End>(messages[3]).stats;
        EXPECT_EQ(stats.status, RunStatus::deadlock);
        EXPECT_EQ(stats.kernels.at(0).firings, UINT64_MAX);
        EXPECT_EQ(stats.queues.at(0).left, 3U);
    }
}

TEST(Protocol, BinaryFieldsAreDecoded)
{
    const auto probe = parse_message(R"({"type":"probe","id":7,"first":3,"bytes":"AP9h/w=="})");
    EXPECT_EQ(std::get<Probe>(probe.value()).id, 7U);
    EXPECT_EQ(std::get<Probe>(probe.value()).bytes, std::string({'\0', '\xff', 'a', '\xff'}));

    const auto calls = parse_message(R"({"type":"calls","thread":1,"calls":"AQAAAAAAAAACAAAA/////w=="})");
    const Call call = std::get<Calls>(calls.value()).calls.at(0);
    EXPECT_EQ(std::tuple(call.start, call.duration, call.kernel), std::tuple(1U, 2U, Call::stall));

    EXPECT_FALSE(parse_message(R"({"type":"items","to":"a.in","first":0,"bytes":"not Base64"})"));
}

TEST(Protocol, AnOverlongLineIsDroppedAndTheNextIsRead)
{
    const std::string warning = R"({"type":"warning","message":"m"})";
    MessageReader reader;
    EXPECT_TRUE(reader.feed(std::string(MessageReader::longest_line, ' ')).empty());
    EXPECT_EQ(reader.feed(warning + '\n' + warning + '\n').size(), 1U);
}

TEST(Protocol, ALineOfExactlyTheLimitIsRead)
{
    std::string line = R"({"type":"resumed"})";
    line.resize(MessageReader::longest_line, ' ');
    MessageReader reader;
    EXPECT_EQ(reader.feed(line + '\n').size(), 1U);
    EXPECT_TRUE(reader.feed(line + " \n").empty());
}

TEST(Statistics, ARefusalSaysWhy)
{
    std::string error;
    EXPECT_FALSE(parse_stats(R"({"format": 2})", error));
    EXPECT_THAT(error, HasSubstr("format 2"));
    EXPECT_FALSE(parse_stats(R"({"format": 1, "queues": []})", error));
    EXPECT_THAT(error, HasSubstr("kernels"));
    EXPECT_FALSE(read_stats_file("/absent.json", error));
    EXPECT_THAT(error, HasSubstr("/absent.json: No such file"));
}

TEST(Diagnostics, OnlyLocatedMessagesAreKept)
{
    EXPECT_THAT(parse_diagnostics("In file included from /a/k.c:1:\n"
                                  "/a b: c/k.h:3:14: error: expected ';': note: here\n"
                                  "    3 | puts(\"x.c:1:2: error: quoted\")\n"
                                  "k.c:7: warning: unused\r\n"
                                  "k.c:1:10: fatal error: x.h: No such file\n"
                                  "/usr/bin/ld: /a/k.c:9: undefined reference to `f'\n"
                                  "collect2: error: ld returned 1 exit status\n"
                                  "k.c:2:1: note: declared here"),
                ElementsAre(Diagnostic{"/a b: c/k.h", 3, 14, Severity::error, "expected ';': note: here"},
                            Diagnostic{"k.c", 7, 0, Severity::warning, "unused"},
                            Diagnostic{"k.c", 1, 10, Severity::error, "x.h: No such file"},
                            Diagnostic{"/a/k.c", 9, 0, Severity::error, "undefined reference to `f'"},
                            Diagnostic{"k.c", 2, 1, Severity::note, "declared here"}));
}

TEST(Depfiles, EscapesAreUndoneAndGeneratedFilesLoseTheirFolder)
{
    const test::TempFolder folder;
    const auto depfile = folder.write("k.d", "object: /a\\ b/k.c \\\n /cache/g/k.gen.h /x/\\#$$:.h\n");
    EXPECT_EQ(compiler_inputs(depfile, {"/cache/g"}, "/cache/g"),
              (std::set<Input>{{Input::Kind::read, "/a b/k.c"},
                               {Input::Kind::generated, "k.gen.h"},
                               {Input::Kind::read, "/x/#$:.h"}}));
}

TEST(IncludePath, IsTakenOutOfTheMessages)
{
    std::string messages = "cc1: warning: first\nignoring nonexistent directory \"not yet\"\n"
                           "#include \"...\" search starts here:\n .\n#include <...> search starts here:\n"
                           " /a b\nEnd of search list.\nk.c:1:1: warning: second\n    1 | int x;\n";
    EXPECT_THAT(take_include_path(messages), ::testing::ElementsAre("not yet", ".", "/a b"));
    EXPECT_EQ(messages, "cc1: warning: first\nk.c:1:1: warning: second\n    1 | int x;\n");
}

} // namespace
} // namespace danbi::launch
