// What clangd adds to a code editor: errors as the user types, completion, call tips, hover and go to
// definition.
#pragma once

#include "app/services/launch/children.h"

#include <QJsonValue>
#include <QObject>

#include <functional>
#include <memory>

class QTimer;

namespace danbi::studio {

class ClangdClient;
class CodeEditor;

class CodeInsight : public QObject {
    Q_OBJECT

public:
    explicit CodeInsight(CodeEditor &editor);
    ~CodeInsight() override;

    // Starts a clangd in place of the last one. Errors show only if `command` is the one that a run would
    // use.
    void start(const QString &file, const launch::CommandLine &command, bool shows_errors);
    void stop();
    bool is_running() const { return client_ != nullptr; }

    // These act at the cursor, once clangd has answered.
    void complete();
    void show_signature();
    void describe();
    void go_to_definition();

signals:
    void definition_found(const QString &file, int line, int column); // Both count from 1.
    void reported(const QString &message);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void send_text();
    // The answer is dropped if the text changes meanwhile.
    void ask(const QString &method, int position, std::function<void(const QJsonValue &)> answer);
    void describe_at(int position);
    void show_faults(const QJsonArray &diagnostics);
    int cursor() const;
    int position_of(const QJsonValue &place) const;

    CodeEditor &editor_;
    std::unique_ptr<ClangdClient> client_;
    QTimer *typing_pause_;
    int edits_ = 0;
};

} // namespace danbi::studio
