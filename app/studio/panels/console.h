// Shows what the build and the graph write. It keeps a bounded tail, and says so when it leaves something
// out.
#pragma once

#include "app/studio/session/run_session.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;

namespace danbi::studio {

class Console : public QWidget {
public:
    static constexpr int kept_lines = 5000;

    Console(const RunSession &session, QWidget *parent = nullptr);

    void clear();
    // A line of the editor's own.
    void say(const QString &line);

private:
    void write(const QString &text, bool muted);
    void end_line();
    void follow_end();
    void show_notice();

    QPlainTextEdit *text_;
    QLabel *notice_;
    qint64 dropped_bytes_ = 0;
    qint64 binary_bytes_ = 0;
    bool last_was_muted_ = false;
    bool follows_ = true;
};

} // namespace danbi::studio
