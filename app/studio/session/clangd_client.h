// clangd as a child process that holds one file, spoken to in the Language Server Protocol.
#pragma once

#include "app/services/launch/children.h"

#include <QHash>
#include <QJsonArray>
#include <QJsonObject>
#include <QObject>

#include <functional>

class QProcess;

namespace danbi::studio {

// Gives $CLANGD, or else the newest clangd on the PATH. It is empty if there is none.
QString clangd_program();

// Lines count from 0, and columns are bytes of UTF-8.
class ClangdClient : public QObject {
    Q_OBJECT

public:
    using Answer = std::function<void(const QJsonValue &result)>;

    ClangdClient(const QString &file, const launch::CommandLine &command, const QByteArray &text);
    ~ClangdClient() override;

    void set_text(const QByteArray &text);
    // `method` is such as "textDocument/hover". If clangd has ended, no answer comes.
    void ask(const QString &method, int line, int column, const Answer &answer);

signals:
    void diagnosed(const QJsonArray &diagnostics); // They are those of the latest text.

private:
    void request(const QString &method, const QJsonObject &params, const Answer &answer);
    void send(QJsonObject message);
    void read_messages();
    void take(const QJsonObject &message);

    QProcess *process_;
    QString uri_;
    QByteArray received_;
    QList<QJsonObject> held_back_; // These wait for the answer to `initialize`.
    QHash<int, Answer> answers_;
    int last_id_ = 0;
    int version_ = 0;
    bool is_initialized_ = false;
};

} // namespace danbi::studio
