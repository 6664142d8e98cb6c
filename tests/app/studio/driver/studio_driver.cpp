// Sends the events with Qt Test, and lets the window settle after each.
#include "tests/app/studio/driver/studio_driver.h"

#include "app/studio/document/strings.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/problems_panel.h"
#include "graphs/model/lookup.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QTest>
#include <QTextDocumentFragment>

namespace danbi::test {
namespace {

using studio::qt_path;
using studio::RunSession;

constexpr int guard_ms = 120'000; // against hangs only

template <class T>
T &required(T *pointer, const std::string &what)
{
    if (!pointer)
        throw std::runtime_error("there is no " + what);
    return *pointer;
}

// Twice, since a refresh may ask for a layout.
void settle()
{
    for (int pass = 0; pass < 2; ++pass) {
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

QAction *find_action(const QWidget &menu, const QString &text)
{
    for (QAction *action : menu.actions()) {
        if (action->isVisible() && action->text().remove('&').section('\t', 0, 0) == text && !action->menu())
            return action;
        if (QAction *inner = action->menu() ? find_action(*action->menu(), text) : nullptr)
            return inner;
    }
    return nullptr;
}

} // namespace

void isolate_editor(const std::filesystem::path &home)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qunsetenv("DANBI_HISTORY");
    qputenv("CLANGD", "none"); // Its lists come late, and would take an Enter that a test means for the text.
    qputenv("XDG_CONFIG_HOME", (home / "config").c_str());
    qputenv("XDG_DATA_HOME", (home / "data").c_str());
    qputenv("XDG_CACHE_HOME", (home / "cache").c_str());
    QCoreApplication::setOrganizationName("danbi");
    QCoreApplication::setApplicationName("danbi-studio");
    QLocale::setDefault(QLocale(QLocale::English, QLocale::UnitedStates));
}

void wait_until(const std::function<bool()> &condition, std::source_location place)
{
    if (!QTest::qWaitFor(condition, guard_ms))
        throw std::runtime_error(std::string("waited in vain at ") + place.file_name() + ':' +
                                 std::to_string(place.line()));
}

StudioDriver::StudioDriver()
{
    QObject::connect(&dialog_watch_, &QTimer::timeout, [this] { answer_dialog(); });
    dialog_watch_.start(5);
    window.resize(1500, 950);
    window.show();
    activate();
}

studio::GraphPage &StudioDriver::page() const
{
    return required(workspace().current_graph(), "graph in front");
}

studio::CodeEditor &StudioDriver::editor() const
{
    return required(required(workspace().current_page(), "page").text_pane(), "text in front").editor();
}

const graphs::Kernel &StudioDriver::kernel(const std::string &name) const
{
    return required(graphs::find_name(graph().kernels, name), "kernel " + name);
}

const graphs::Queue &StudioDriver::queue_into(const std::string &input) const
{
    const auto found = std::ranges::find(graph().queues, graphs::PortRef::parse(input), &graphs::Queue::to);
    return required(found == graph().queues.end() ? nullptr : &*found, "queue into " + input);
}

void StudioDriver::open(const std::filesystem::path &file)
{
    required(workspace().open(qt_path(file)), "page for " + file.string());
    settle();
}

void StudioDriver::activate()
{
    if (QApplication::activeWindow() == &window || QApplication::activeModalWidget())
        return;
    window.activateWindow();
    wait_until([this] { return QApplication::activeWindow() == &window; });
}

QWidget *StudioDriver::find(const QString &accessible_name) const
{
    const QWidget *scope = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window;
    const QList<QWidget *> all = scope->findChildren<QWidget *>();
    const auto found = std::ranges::find_if(all, [&](const QWidget *each) {
        return each->isVisible() && each->accessibleName() == accessible_name;
    });
    return found == all.end() ? nullptr : *found;
}

QWidget &StudioDriver::widget(const QString &accessible_name) const
{
    if (!QTest::qWaitFor([&] { return find(accessible_name) != nullptr; }, guard_ms))
        throw std::runtime_error("no widget is named " + accessible_name.toStdString());
    return *find(accessible_name);
}

QString StudioDriver::text_of(const QString &accessible_name) const
{
    const QWidget &found = widget(accessible_name);
    const QVariant long_text = found.property("plainText");
    return (long_text.isValid() ? long_text : found.property("text")).toString();
}

bool StudioDriver::shows(const QString &part_of_a_label) const
{
    return std::ranges::any_of(window.findChildren<QLabel *>(), [&](const QLabel *label) {
        const bool is_markup = label->textFormat() == Qt::RichText;
        const QString shown =
            is_markup ? QTextDocumentFragment::fromHtml(label->text()).toPlainText() : label->text();
        return label->isVisible() && shown.contains(part_of_a_label);
    });
}

std::vector<studio::ProblemRow> StudioDriver::problems() const
{
    settle();
    for (QTableView *view : window.findChildren<QTableView *>())
        if (const auto *panel = dynamic_cast<studio::ProblemsPanel *>(view))
            return panel->rows();
    throw std::runtime_error("there is no Problems panel");
}

void StudioDriver::press(const QString &keys)
{
    activate();
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : &window,
                       QKeySequence(keys));
    settle();
}

void StudioDriver::type(const QString &text)
{
    activate();
    for (const QChar c : text) {
        QWidget &target = required(QApplication::focusWidget(), "widget with the keyboard");
        c == '\n' ? QTest::keyClick(&target, Qt::Key_Return) : QTest::keyClick(&target, c.toLatin1());
        settle();
    }
}

void StudioDriver::click(const QString &accessible_name)
{
    activate();
    QWidget &target = widget(accessible_name);
    QTest::mouseClick(&target, Qt::LeftButton, {}, QPoint(10, target.height() / 2));
    settle();
}

void StudioDriver::fill(const QString &accessible_name, const QString &text)
{
    widget(accessible_name).setFocus();
    press("Ctrl+A");
    if (text.isEmpty())
        press("Del");
    type(qobject_cast<QLineEdit *>(&widget(accessible_name)) && !QApplication::activeModalWidget()
             ? text + '\n'
             : text);
}

void StudioDriver::choose(const QString &accessible_name, const QString &option)
{
    auto &box = dynamic_cast<QComboBox &>(widget(accessible_name));
    const int wanted = box.findText(option);
    if (wanted < 0)
        throw std::runtime_error("there is no option " + option.toStdString());
    for (int steps = wanted - box.currentIndex(); steps != 0; steps += steps > 0 ? -1 : 1)
        QTest::keyClick(&box, steps > 0 ? Qt::Key_Down : Qt::Key_Up);
    settle();
}

void StudioDriver::click_row(const QString &view_name, int row)
{
    settle();
    QAbstractItemView *view = nullptr;
    wait_until([&] {
        for (auto *each : window.findChildren<QAbstractItemView *>())
            if (each->isVisible() && each->accessibleName() == view_name)
                view = each;
        return view && row < view->model()->rowCount();
    });
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->visualRect(view->model()->index(row, 0)).center());
    settle();
}

void StudioDriver::trigger(const QString &menu_item)
{
    required(find_action(*window.menuBar(), menu_item), "menu item " + menu_item.toStdString()).trigger();
    settle();
}

void StudioDriver::click_canvas(QPoint point)
{
    activate();
    QTest::mouseClick(canvas().surface(), Qt::LeftButton, {}, point);
    settle();
}

void StudioDriver::double_click_canvas(QPoint point)
{
    click_canvas(point);
    QTest::mouseDClick(canvas().surface(), Qt::LeftButton, {}, point);
    QTest::mouseRelease(canvas().surface(), Qt::LeftButton, {}, point);
    settle();
}

void StudioDriver::drag(QPoint from, QPoint to)
{
    activate();
    QWidget *surface = canvas().surface();
    QTest::mousePress(surface, Qt::LeftButton, {}, from);
    for (const QPoint point : {(from + to) / 2, to}) {
        QMouseEvent move(QEvent::MouseMove, point, surface->mapToGlobal(point), Qt::NoButton, Qt::LeftButton,
                         {});
        QCoreApplication::sendEvent(surface, &move);
    }
    QTest::mouseRelease(surface, Qt::LeftButton, {}, to);
    settle();
}

void StudioDriver::select(const std::string &kernel_name)
{
    click_canvas(point_of(canvas(), kernel(kernel_name).id));
}

QPoint StudioDriver::port(const std::string &kernel_name, const std::string &port_name) const
{
    return point_of_port(canvas(), kernel(kernel_name).id, port_name);
}

void StudioDriver::expect_file_dialog(const std::filesystem::path &answer)
{
    expect_dialog([answer](QDialog &dialog) {
        auto *name =
            dialog.findChild<QLineEdit *>(qobject_cast<QFileDialog *>(&dialog) ? "fileNameEdit" : QString());
        if (!name)
            return dialog.reject();
        name->setText(qt_path(answer));
        QTest::keyClick(name, Qt::Key_Return);
    });
}

void StudioDriver::expect_message(const QString &button)
{
    expect_dialog([this, button](QDialog &dialog) {
        const auto *box = qobject_cast<QMessageBox *>(&dialog);
        for (QAbstractButton *each : box ? box->buttons() : QList<QAbstractButton *>())
            if (each->text().remove('&') == button)
                return QTest::mouseClick(each, Qt::LeftButton);
        surprises << "no button " + button + " in: " + last_message;
        dialog.reject();
    });
}

void StudioDriver::answer_dialog()
{
    auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget());
    if (!dialog)
        return;
    const auto *box = qobject_cast<QMessageBox *>(dialog);
    last_message = box ? box->text() : dialog->windowTitle();
    if (!answers_.isEmpty()) {
        dialog->activateWindow();
        wait_until([dialog] { return dialog->isActiveWindow(); });
        answers_.takeFirst()(*dialog);
        return;
    }
    surprises << last_message;
    dialog->reject();
}

void StudioDriver::run_until_it_ends()
{
    press("F5");
    wait_for_the_end();
}

void StudioDriver::run_until_it_is_live()
{
    const studio::RunController &runs = controllers().runs;
    press("F5");
    wait_until(
        [&] { return runs.live().has_figures() || runs.session().state() == RunSession::State::idle; });
    if (!runs.live().is_running())
        throw std::runtime_error("the run is not live: " + text_of("Status").toStdString() + '\n' +
                                 (problems().empty() ? "" : problems().front().text.toStdString()));
}

void StudioDriver::wait_for_the_end() const
{
    wait_until([this] { return controllers().runs.session().state() == RunSession::State::idle; });
    settle();
}

} // namespace danbi::test
