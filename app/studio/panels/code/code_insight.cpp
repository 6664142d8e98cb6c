#include "app/studio/panels/code/code_insight.h"

#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/code/completion.h"
#include "app/studio/panels/code/line_messages.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/session/clangd_client.h"

#include <QHelpEvent>
#include <QRegularExpression>
#include <QToolTip>
#include <QUrl>

namespace danbi::studio {
namespace {

constexpr int typing_pause_ms = 300;

// Leaves out the names that belong to the compiler and the C library, unless the user has begun one.
Completions completions_in(const QJsonValue &result, const QString &typed)
{
    static const QRegularExpression name(R"(^\w+$)");
    Completions found{.typed = typed.size()};
    for (const QJsonValue item : result["items"].toArray())
        if (const QString word = item["filterText"].toString(); word.startsWith(typed) &&
                                                                name.match(word).hasMatch() &&
                                                                !(typed.isEmpty() && word.startsWith('_')))
            found.words << word;
    return tidied(found);
}

} // namespace

CodeInsight::CodeInsight(CodeEditor &editor)
    : QObject(&editor),
      editor_(editor),
      typing_pause_(single_shot(this, typing_pause_ms, [this] { send_text(); }))
{
    editor.viewport()->installEventFilter(this);
    connect(&editor, &CodeEditor::textChanged, this, [this] {
        ++edits_;
        typing_pause_->start();
    });
}

CodeInsight::~CodeInsight() = default;

void CodeInsight::start(const QString &file, const launch::CommandLine &command, bool shows_errors)
{
    typing_pause_->stop();
    client_ = std::make_unique<ClangdClient>(file, command, editor_.held_bytes());
    if (shows_errors)
        connect(client_.get(), &ClangdClient::diagnosed, this, &CodeInsight::show_faults);
    else
        editor_.messages().set_from_typing({});
}

void CodeInsight::stop()
{
    client_.reset();
}

void CodeInsight::complete()
{
    static const QRegularExpression word(R"(\w*$)");
    ask("textDocument/completion", cursor(), [this, position = cursor()](const QJsonValue &result) {
        const Completions found = completions_in(result, word.match(editor_.line_before_cursor()).captured());
        if (position == cursor() && !result["items"].toArray().isEmpty())
            editor_.show_completions(found);
    });
}

void CodeInsight::show_signature()
{
    ask("textDocument/signatureHelp", cursor(), [this](const QJsonValue &result) {
        if (const QString label = result["signatures"][0]["label"].toString(); !label.isEmpty())
            editor_.SendScintilla(CodeEditor::SCI_CALLTIPSHOW, cursor(), label.toUtf8().constData());
    });
}

void CodeInsight::describe()
{
    if (!client_)
        emit reported(tr("This needs clangd, and a file in C or C++. On Debian, the package is clangd."));
    describe_at(cursor());
}

void CodeInsight::go_to_definition()
{
    if (!client_)
        describe();
    ask("textDocument/definition", cursor(), [this](const QJsonValue &result) {
        const QJsonValue start = result[0]["range"]["start"];
        if (start.isObject())
            emit definition_found(QUrl(result[0]["uri"].toString()).toLocalFile(), start["line"].toInt() + 1,
                                  start["character"].toInt() + 1);
        else
            emit reported(tr("No definition was found for what is at the cursor."));
    });
}

bool CodeInsight::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::ToolTip) {
        const QPoint point = static_cast<QHelpEvent *>(event)->pos();
        if (const long position =
                editor_.SendScintilla(CodeEditor::SCI_POSITIONFROMPOINTCLOSE, point.x(), point.y());
            position >= 0)
            describe_at(static_cast<int>(position));
    } else if (event->type() == QEvent::MouseButtonRelease && client_ && !editor_.hasSelectedText()) {
        const auto *click = static_cast<QMouseEvent *>(event);
        if (click->button() == Qt::LeftButton && click->modifiers() == Qt::ControlModifier)
            go_to_definition();
    }
    return false;
}

void CodeInsight::send_text()
{
    typing_pause_->stop();
    if (client_)
        client_->set_text(editor_.held_bytes());
}

void CodeInsight::ask(const QString &method, int position, std::function<void(const QJsonValue &)> answer)
{
    if (!client_)
        return;
    if (typing_pause_->isActive())
        send_text();
    const auto line = static_cast<int>(editor_.SendScintilla(CodeEditor::SCI_LINEFROMPOSITION, position));
    client_->ask(method, line, position - editor_.positionFromLineIndex(line, 0),
                 [this, edits = edits_, answer = std::move(answer)](const QJsonValue &result) {
                     if (edits == edits_)
                         answer(result);
                 });
}

void CodeInsight::describe_at(int position)
{
    ask("textDocument/hover", position, [this, position](const QJsonValue &result) {
        constexpr qsizetype most_characters = 1500;
        const auto number = [&](unsigned question) {
            return static_cast<int>(
                editor_.SendScintilla(question, static_cast<unsigned long>(position), position));
        };
        const int line = number(CodeEditor::SCI_LINEFROMPOSITION);
        const QString faults =
            editor_.annotation(line).isEmpty() ? editor_.messages().text_at_line(line) : "";
        const QString text = (faults + "\n\n" + result["contents"]["value"].toString()).trimmed();
        const QPoint point(number(CodeEditor::SCI_POINTXFROMPOSITION),
                           number(CodeEditor::SCI_POINTYFROMPOSITION));
        if (!text.isEmpty())
            QToolTip::showText(editor_.viewport()->mapToGlobal(point),
                               plain_tooltip(text.left(most_characters)), editor_.viewport());
    });
}

void CodeInsight::show_faults(const QJsonArray &diagnostics)
{
    constexpr int error = 1, warning = 2;
    if (typing_pause_->isActive())
        return;
    std::vector<TypingFault> faults;
    for (const QJsonValue each : diagnostics)
        if (const int severity = each["severity"].toInt(); severity == error || severity == warning)
            faults.push_back({position_of(each["range"]["start"]), position_of(each["range"]["end"]),
                              severity == error,
                              each["message"]
                                  .toString()
                                  .section('\n', 0, 0)
                                  .remove(QRegularExpression(R"( \(fix\w* available\))"))});
    editor_.messages().set_from_typing(faults);
}

int CodeInsight::cursor() const
{
    return static_cast<int>(editor_.SendScintilla(CodeEditor::SCI_GETCURRENTPOS));
}

int CodeInsight::position_of(const QJsonValue &place) const
{
    const int line = std::min(place["line"].toInt(), editor_.lines() - 1);
    return std::min(editor_.positionFromLineIndex(line, 0) + place["character"].toInt(), editor_.length());
}

} // namespace danbi::studio
