// The inspector, the palette and the Problems panel, on an open graph.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/panels/problems_panel.h"
#include "graphs/file/writer.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace danbi::test {
namespace {

using testing::HasSubstr;

class Inspecting : public StudioTest {
protected:
    void SetUp() override { open_chain(); }
    void select_nothing() { click_canvas({20, 20}); }
};

TEST_F(Inspecting, SaysWhatTheGraphItselfCanSay)
{
    fill("Program name", "filter");
    fill("Libraries", "zlib, libpng");
    fill("Note", "What it does");
    click("Add a parameter");
    type("gain\n");
    fill("value of gain", "0.5");
    fill("Type of gain", "f64");
    fill("Note of gain", "How loud");
    click("Add a record type");
    type("point\n");
    click("Add a field");
    type("y\n");
    fill("type of y", "u8");
    fill("Count of y", "3");

    EXPECT_EQ(graph().name, "filter");
    EXPECT_THAT(graph().libraries, testing::ElementsAre("zlib", "libpng"));
    EXPECT_EQ(graph().note, "What it does");
    EXPECT_THAT(document().text(), HasSubstr(R"(gain = { type = "f64", value = 0.5, note = "How loud" })"));
    EXPECT_THAT(document().text(), HasSubstr(R"({ name = "y", type = "u8", count = 3 })"));
    EXPECT_EQ(graph().records.at(0).name, "point");
}

TEST_F(Inspecting, ALibraryKernelsNoteIsUnwrappedAndStaysText)
{
    folder.write("mine/pack.toml", R"(format = 2
kernel = [{ name = "idle", note = "Waits.\nSet `<n>` to\n<b>1</b> &amp; go." }])");
    open(folder.write("noted.danbi", "format = 2\nkernel = [{ name = 'idle', use = 'mine.idle' }]\n"));
    select("idle");
    wait_until([this] { return shows("Waits."); });
    click("More about it");
    EXPECT_TRUE(shows("Set <n> to <b>1</b> &amp; go."));
}

TEST_F(Inspecting, NoLabelOrTooltipGuessesWhetherTextIsMarkup)
{
    select("middle");
    fill("Label", "<h1>big</h1>");
    fill("Note", "<h1>big</h1>");
    fill("File", "<h1>big</h1> with a name that is too long for its field.c");
    fill("type of in", "<h1>big</h1>");
    wait_until([this] { return shows("<h1>big"); });
    for (const QWidget *each : QApplication::allWidgets()) {
        EXPECT_THAT(each->toolTip(), testing::Not(Says("<h1>")));
        const auto *label = qobject_cast<const QLabel *>(each);
        EXPECT_TRUE(!label || !label->text().contains("<h1>") || label->textFormat() == Qt::PlainText);
    }
}

TEST_F(Inspecting, SaysWhatAKernelCanSay)
{
    select("middle");
    choose("Runs", "in parallel");
    click("Keep the order of items");
    choose("Form", "block");
    click("Details of → in");
    fill("Pop of in", "2");
    fill("Peek of in", "$(2 * 4)");
    fill("Ends after", "100");
    fill("Function", "smooth");
    fill("File", "filters.c");
    fill("Stack", "16M");
    click("May sleep in a system call");

    click("Add a parameter");
    type("taps\n");
    fill("value of taps", "[1, 2.5]");

    const graphs::Kernel &edited = kernel("middle");
    EXPECT_TRUE(edited.parallel && edited.blocking && !edited.ordered);
    EXPECT_EQ(edited.inputs[0].pop, graphs::Value(2));
    EXPECT_EQ(edited.inputs[0].peek, graphs::Value("$(2 * 4)"));
    EXPECT_EQ(edited.outputs[0].push, graphs::Value(1));
    EXPECT_EQ(edited.firings, graphs::Value(100));
    EXPECT_EQ(edited.stack, graphs::Value("16M"));
    EXPECT_EQ(edited.function + ' ' + edited.source, "smooth filters.c");
    EXPECT_EQ(graphs::write_value(edited.params.at(0).value), "[1, 2.5]");
}

TEST_F(Inspecting, EditsTicketsBuffersAndQueues)
{
    press("Alt+1");
    type("read-only\n");
    fill("Name", "table");
    fill("Values", "1, 2, 3");
    select("middle");
    click("Read a buffer");
    choose("Runs", "in parallel");
    click("Add a ticket link");
    click_canvas(point_of(canvas(), queue_into("middle.in").id));
    fill("Capacity", "64");

    EXPECT_EQ(graphs::write_value(graph().buffers.at(0).values), "[1, 2, 3]");
    EXPECT_EQ(kernel("middle").buffers.at(0).buffer, "table");
    EXPECT_EQ(graph().tickets.at(0).servers.at(0).text(), "middle.out");
    EXPECT_EQ(queue_into("middle.in").capacity, graphs::Value(64));
    EXPECT_TRUE(problems().empty());
}

TEST_F(Inspecting, AnEmptyFieldGivesALibraryKernelItsDefault)
{
    select("sink");
    fill("path", "2024");
    EXPECT_EQ(kernel("sink").params.at(0).value, graphs::Value("2024"));
    fill("path", "");
    EXPECT_TRUE(kernel("sink").params.empty());
}

TEST_F(Inspecting, ARenameKeepsEveryReferenceAndRefusesAClash)
{
    select("middle");
    widget("Name").setFocus();
    press("Ctrl+A");
    type("sink");
    EXPECT_TRUE(shows("'sink'"));
    type("\n");
    EXPECT_EQ(text_of("Name"), "middle");

    fill("Name", "centre");
    EXPECT_EQ(queue_into("centre.in").from.text(), "numbers.out");
    EXPECT_EQ(kernel("centre").source_name(), "middle.c");
}

TEST_F(Inspecting, ANameStillBeingTypedIsSaved)
{
    select("sink");
    widget("Name").setFocus();
    press("End");
    type("2");
    press("Ctrl+S");
    EXPECT_THAT(folder.read("chain.danbi"), HasSubstr("sink2.in"));
}

TEST_F(Inspecting, AProblemAppearsAsOneTypesAndLeadsBackToItsField)
{
    select("numbers");
    click("Details of out →");
    widget("Push of out").setFocus();
    press("Ctrl+A");
    type("$nope");
    ASSERT_EQ(problems().size(), 1);
    EXPECT_TRUE(shows(problems()[0].text));
    EXPECT_EQ(QApplication::focusWidget(), find("Push of out"));

    click("Details of out →");
    select_nothing();
    click_row("Problems", 0);
    EXPECT_THAT(document().selection(), testing::ElementsAre(kernel("numbers").id));
    EXPECT_EQ(QApplication::focusWidget(), &widget("Push of out"));
}

TEST_F(Inspecting, TheKeystrokesInOneFieldAreOneUndoStep)
{
    const std::string original = document().text();
    select("middle");
    fill("Label", "several letters");
    press("Alt+0");
    press("Ctrl+Z");
    EXPECT_EQ(document().text(), original);
    EXPECT_EQ(text_of("Label"), "");
    EXPECT_FALSE(page().is_modified());
    press("Ctrl+Shift+Z");
    EXPECT_EQ(kernel("middle").label, "several letters");
}

TEST_F(Inspecting, AProblemOffersItsFix)
{
    select("numbers");
    click("Add an input");
    select("middle");
    drag(port("middle", "out"), port("numbers", "in"));
    click_canvas(point_of(canvas(), queue_into("numbers.in").id));
    click("Feedback: it closes a cycle");
    ASSERT_FALSE(queue_into("numbers.in").feedback);
    select_nothing();
    click(problems().at(0).fix_title);
    EXPECT_TRUE(std::ranges::any_of(graph().queues, &graphs::Queue::feedback));
}

TEST_F(Inspecting, ThePaletteSearchesDocumentationAndAddsWhatItFinds)
{
    press("Alt+1");
    type("reads raw");
    EXPECT_THAT(text_of("Documentation"), Says("Reads raw items"));
    type("\n");
    EXPECT_EQ(graph().kernels.back().use, "io.read");
    press("Alt+1");
    type("zzzz");
    EXPECT_TRUE(shows("No kernel matches"));
}

TEST_F(Inspecting, UsersTextIsNeverMarkup)
{
    open(folder.write("<b>a&b.danbi", "format = 2\nname = \"<b>bold</b>\"\n\"<b>key\" = 1\n"));
    ASSERT_TRUE(shows("<b>bold</b>"));
    for (const QLabel *label : window.findChildren<QLabel *>())
        EXPECT_TRUE(!label->text().contains("<b>") || label->textFormat() == Qt::PlainText);
    for (const QWidget *each : window.findChildren<QWidget *>())
        EXPECT_THAT(each->toolTip(), testing::Not(Says("<b>")));
}

TEST_F(Inspecting, EveryControlHasANameForAScreenReader)
{
    select("middle");
    click("Details of → in");
    for (const QWidget *each : window.findChildren<QWidget *>()) {
        const bool is_control = qobject_cast<const QLineEdit *>(each) ||
                                qobject_cast<const QComboBox *>(each) ||
                                qobject_cast<const QAbstractButton *>(each);
        if (is_control && each->isVisible() && each->focusPolicy() != Qt::NoFocus) {
            EXPECT_NE(each->accessibleName() + each->property("text").toString(), "")
                << each->metaObject()->className();
        }
    }
}

} // namespace
} // namespace danbi::test
