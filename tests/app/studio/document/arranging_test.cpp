// Moving, copying and pasting.
#include "tests/app/studio/document/open_document.h"

#include "app/studio/document/arranging.h"
#include "app/studio/document/copying.h"

#include <gmock/gmock.h>

namespace danbi::studio {
namespace {

class ArrangingTest : public OpenDocument {
protected:
    void SetUp() override { open(pipeline); }
};

TEST_F(ArrangingTest, AlignsAndDistributes)
{
    document.select({id("read"), id("work"), id("write")});
    align_selection(document, Qt::Vertical, Alignment::end);
    EXPECT_EQ(card("read").rect.bottom(), card("work").rect.bottom());
    EXPECT_EQ(card("work").rect.top(), 0);

    distribute_selection(document, Qt::Horizontal);
    EXPECT_NEAR(card("work").rect.left() - card("read").rect.right(),
                card("write").rect.left() - card("work").rect.right(), 1);
    EXPECT_EQ(card("write").rect.left(), 620);
}

TEST_F(ArrangingTest, TidiesInOneStep)
{
    document.select({id("write")});
    move_selection(document, {-900, 0});
    tidy(document);
    EXPECT_LT(card("work").rect.right(), card("write").rect.left());
    EXPECT_EQ(card("work").rect.top(), card("read").rect.top()) << "the queue between them is straight";
    document.undo_stack().undo();
    EXPECT_EQ(card("write").rect.left(), -280);
}

TEST_F(ArrangingTest, ADuplicateHasItsOwnNamesQueuesAndPlace)
{
    document.select({id("read"), id("work")});
    duplicate_selection(document);
    EXPECT_EQ(queue_into("work2.in").from.text(), "read2.out");
    EXPECT_GT(card("work2").rect.top(), card("work").rect.bottom());
    EXPECT_FALSE(card("work2").rect.intersects(card("loose").rect));
    EXPECT_EQ(graph().params.size(), 1U);
    EXPECT_THAT(document.selection(), testing::Contains(id("work2")));
}

TEST_F(ArrangingTest, ADuplicateSharesCodeOnlyIfThereIsSome)
{
    folder.write("work.c", "");
    document.select({id("work"), id("loose")});
    duplicate_selection(document);
    EXPECT_EQ(kernel("work2").source_name(), "work.c");
    EXPECT_EQ(kernel("loose2").source_name(), "loose2.c");
}

TEST_F(ArrangingTest, APasteIntoAnotherFolderBringsItsParametersAndFindsItsCode)
{
    folder.write("work.c", "");
    document.select({id("work")});
    const Clipping clipping = copy_selection(document);
    EXPECT_THAT(clipping.text, testing::HasSubstr("[[kernel]]"));

    Document other;
    ASSERT_EQ(other.open(folder.write("other/other.danbi", "format = 2\n")), std::nullopt);
    EXPECT_EQ(paste(other, clipping, QPointF(40, 50)), "");
    EXPECT_EQ(other.graph().params.at(0).name, "gain");
    EXPECT_EQ(other.graph().kernels.at(0).source, "../work.c");
    EXPECT_EQ(other.diagram().cards.at(0).rect.topLeft(), QPointF(40, 50));
}

TEST_F(ArrangingTest, PastesTypedTextAndRefusesOtherText)
{
    EXPECT_NE(paste(document, {"Dear reader"}), "");
    EXPECT_EQ(steps(), 0);
    EXPECT_EQ(paste(document, {"[[kernel]]\nname = \"typed\"\n"}), "");
    EXPECT_FALSE(card("typed").rect.intersects(card("read").rect));
}

TEST(NoteWrapping, BreaksAtSpacesAndNeverInsideACharacter)
{
    EXPECT_THAT(wrap_note("one two\n\nthree", 40), testing::ElementsAre("one", "two", "", "three"));
    EXPECT_THAT(wrap_note("단비단비", 26), testing::ElementsAre("단비", "단비"));
}

} // namespace
} // namespace danbi::studio
