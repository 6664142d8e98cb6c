// Opening, saving, undoing and selecting.
#include "tests/app/studio/document/open_document.h"

#include "app/studio/document/arranging.h"
#include "app/studio/document/editing.h"

#include <gmock/gmock.h>

namespace danbi::studio {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;
using DocumentTest = OpenDocument;

void set_note(Document &document, const std::string &note, const QString &merge_key)
{
    document.edit("Type", [&](graphs::Graph &graph) { graph.kernels[1].note = note; }, merge_key);
}

TEST_F(DocumentTest, SavesItsOriginalBytesOnceAnEditIsUndoneEvenAfterASave)
{
    open(pipeline);
    remove(document, {id("work")});
    EXPECT_NE(document.text(), pipeline);
    document.undo_stack().setClean(); // as a page does when it has saved the text
    EXPECT_FALSE(document.is_modified());

    document.undo_stack().undo();
    EXPECT_TRUE(document.is_modified());
    EXPECT_EQ(document.text(), pipeline);
}

TEST_F(DocumentTest, PlacesWhatHasNoPositionWithoutCountingThatAsAnEdit)
{
    const std::string text(pipeline.substr(0, pipeline.find("[layout]")));
    open(text);
    for (const Card &a : document.diagram().cards)
        for (const Card &b : document.diagram().cards)
            EXPECT_TRUE(a.id == b.id || !a.rect.intersects(b.rect)) << a.name << " " << b.name;
    EXPECT_LT(card("read").rect.right(), card("work").rect.left());
    EXPECT_FALSE(document.is_modified());
    EXPECT_EQ(document.text(), text);
}

TEST_F(DocumentTest, KeepsAGraphWithErrorsAndAMissingPackWhole)
{
    open(R"(format = 2
[[kernel]]
name = "fir"
use = "absent.fir"
colour = "red"
params = { taps = [1, 2] }
[[queue]]
from = "nobody.out"
to = "fir.in"
)");
    EXPECT_EQ(card("fir").kind, Card::Kind::missing_kernel);
    EXPECT_TRUE(card("fir").badge.has_error);
    ASSERT_EQ(document.diagram().edges.size(), 1U);
    EXPECT_EQ(document.diagram().edges[0].from.node, 0U);

    document.select({id("fir")});
    move_selection(document, {10, 0});
    for (const char *kept : {"absent.fir", "colour = \"red\"", "taps = [1, 2]", "nobody.out"})
        EXPECT_THAT(document.text(), HasSubstr(kept));
}

TEST_F(DocumentTest, LeavesTextThatItCannotReadUntouched)
{
    for (const std::string text : {"format = 2\n[[kernel", "format = 3\n"}) {
        open(text);
        EXPECT_FALSE(document.is_readable());
        EXPECT_EQ(document.checked().problems.size(), 1U);
        EXPECT_FALSE(document.edit("Edit", [](graphs::Graph &graph) { graph.note = "lost"; }));
        EXPECT_EQ(document.text(), text);
    }
    document.replace_text("Mend", std::string(pipeline));
    EXPECT_TRUE(document.is_readable());
    document.undo_stack().undo();
    EXPECT_EQ(document.text(), "format = 3\n");
}

TEST_F(DocumentTest, NamesAFileThatItCannotOpen)
{
    EXPECT_THAT(document.open(folder / "absent.danbi").value_or(""), HasSubstr("absent.danbi"));
}

TEST_F(DocumentTest, ReplacesItsTextAsOneStepThatKeepsTheSelectionAndTheNewComments)
{
    open(pipeline);
    document.select({id("read")});
    std::string text(pipeline);
    text.replace(text.find("Reads the samples"), 5, "Loads");

    document.replace_text("Load", text);
    EXPECT_EQ(document.undo_stack().count(), 1);
    EXPECT_THAT(document.selection(), ElementsAre(id("read")));
    set_note(document, "edited", {});
    EXPECT_THAT(document.text(), HasSubstr("# Loads the samples."));
    document.undo_stack().setIndex(0);
    EXPECT_EQ(document.text(), pipeline);
}

TEST_F(DocumentTest, MergesTypingAndDropsAStepThatEndsWhereItBegan)
{
    open(pipeline);
    for (const char *typed : {"a", "ab", "abc"})
        set_note(document, typed, "note");
    EXPECT_EQ(steps(), 1);
    document.undo_stack().undo();
    EXPECT_EQ(kernel("work").note, "");
    document.undo_stack().redo();
    EXPECT_EQ(kernel("work").note, "abc");

    set_note(document, "", "note");
    EXPECT_EQ(steps(), 0);
    EXPECT_FALSE(document.is_modified());
}

TEST_F(DocumentTest, SaysExactlyWhatChanged)
{
    open(pipeline);
    Change last;
    QObject::connect(&document, &Document::changed, [&](const Change &change) { last = change; });
    const ElementId write = id("write"), queue = queue_into("write.in").id;

    document.select({write});
    move_selection(document, {0, 10});
    EXPECT_THAT(last.edited, ElementsAre(write));
    EXPECT_TRUE(last.only_moves);

    remove(document, {write});
    EXPECT_THAT(last.removed, ElementsAre(write, queue));
    EXPECT_THAT(last.edited, IsEmpty());
    EXPECT_FALSE(last.only_moves);
    EXPECT_THAT(document.selection(), IsEmpty());

    document.undo_stack().undo();
    EXPECT_THAT(last.added, ElementsAre(write, queue));
    EXPECT_THAT(document.selection(), ElementsAre(write));
}

TEST_F(DocumentTest, ARenamedKernelKeepsItsCodeOnceThatExists)
{
    open(pipeline);
    EXPECT_EQ(rename(document, id("work"), "scale"), "");
    EXPECT_EQ(kernel("scale").source_name(), "scale.c");
    EXPECT_EQ(queue_into("scale.in").from.text(), "read.out");

    folder.write("scale.c", "");
    EXPECT_EQ(rename(document, id("scale"), "gain"), "");
    EXPECT_EQ(kernel("gain").source_name(), "scale.c");
    EXPECT_EQ(kernel("gain").function_name(), "scale");
    EXPECT_EQ(rename(document, id("gain"), "scale"), "");
    EXPECT_EQ(kernel("scale").function, "");
    EXPECT_THAT(rename(document, id("scale"), "read"), HasSubstr("read"));
}

TEST_F(DocumentTest, MakesASubgraphButNeverOverAFile)
{
    open(pipeline);
    folder.write("taken.danbi", "mine");
    document.select({id("work")});
    EXPECT_THAT(make_subgraph(document, "taken"), HasSubstr("exists"));
    EXPECT_EQ(folder.read("taken.danbi"), "mine");

    EXPECT_EQ(make_subgraph(document, "inner"), "");
    EXPECT_EQ(card("inner").kind, Card::Kind::subgraph);
    EXPECT_TRUE(card("inner").inputs.at(0).connected);
    EXPECT_THAT(folder.read("inner.danbi"), HasSubstr("name = \"work\""));
    EXPECT_EQ(steps(), 1);
}

TEST_F(DocumentTest, AppliesACapacityToTheQueueOfThatName)
{
    open(pipeline);
    EXPECT_TRUE(apply_capacity(document, "write.in", 5000));
    EXPECT_EQ(queue_into("write.in").capacity.integer(), 5000);
    EXPECT_FALSE(apply_capacity(document, "band/low.in", 5000));
}

} // namespace
} // namespace danbi::studio
