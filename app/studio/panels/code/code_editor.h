// QScintilla, set up for kernels and for graph files: highlighting in both themes, completion, and the
// compiler's messages under the lines that they concern.
#pragma once

#include "app/services/launch/diagnostics.h"

#include <Qsci/qsciscintilla.h>

#include <functional>

namespace danbi::studio {

class CodeInsight;
class LineMessages;
struct Completions;

class CodeEditor : public QsciScintilla {
public:
    enum class Language { c, cpp, python, toml };

    explicit CodeEditor(Language language, QWidget *parent = nullptr);

    void set_language(Language language);
    bool holds_c() const { return language_ == Language::c || language_ == Language::cpp; }

    LineMessages &messages() const { return *messages_; }
    CodeInsight &insight() const { return *insight_; }

    // The file's bytes, in its own encoding and with its own line ends. Loading is one undo step,
    // and keeps the cursor's place.
    void load(const QByteArray &bytes);
    QByteArray bytes() const;
    QByteArray held_bytes() const; // Positions count these, which are UTF-8 if the file is text.
    void forget_history();

    // Asked at each completion for what may follow `k->`.
    void set_field_source(std::function<QStringList()> fields) { fields_ = std::move(fields); }

    void show_diagnostics(std::vector<launch::Diagnostic> diagnostics);

    // Both count from 1.
    void go_to(int line, int column);

    // What is known without clangd shows at once, and its answer follows.
    void offer_completions();
    void show_completions(const Completions &found);
    QString line_before_cursor() const;

    void toggle_comments();

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void apply_theme();
    void fit_margin();
    void react_to_typing(int character);
    void offer_known_words();
    void show_call_tip();

    Language language_;
    LineMessages *messages_;
    CodeInsight *insight_;
    const char *marked_encoding_ = nullptr; // If it is null, the editor holds the file's bytes as they are.
    bool was_invalid_ = false;              // The bytes that were loaded last were not all text.
    std::function<QStringList()> fields_;
};

} // namespace danbi::studio
