// QScintilla, set up for kernels and for graph files: highlighting in both themes, completion, and the
// compiler's messages under the lines that they concern.
#pragma once

#include "app/services/launch/diagnostics.h"

#include <Qsci/qsciscintilla.h>

#include <functional>

namespace danbi::studio {

class CodeEditor : public QsciScintilla {
public:
    enum class Language { c, cpp, python, toml };

    explicit CodeEditor(Language language, QWidget *parent = nullptr);

    void set_language(Language language);

    // The file's bytes, in its own encoding and with its own line ends. Loading is one undo step,
    // and keeps the cursor's place.
    void load(const QByteArray &bytes);
    QByteArray bytes() const;
    void forget_history();

    // Asked at each completion for what may follow `k->`.
    void set_field_source(std::function<QStringList()> fields) { fields_ = std::move(fields); }

    void show_diagnostics(std::vector<launch::Diagnostic> diagnostics);

    // Both count from 1.
    void go_to(int line, int column);

    void offer_completions();

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void apply_theme();
    void fit_margin();
    void react_to_typing(int character);
    void show_call_tip();
    QString line_before_cursor() const;

    Language language_;
    const char *marked_encoding_ = nullptr; // If it is null, the editor holds the file's bytes as they are.
    bool was_invalid_ = false;              // The bytes that were loaded last were not all text.
    std::function<QStringList()> fields_;
};

} // namespace danbi::studio
