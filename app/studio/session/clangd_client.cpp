#include "app/studio/session/clangd_client.h"

#include <QJsonDocument>
#include <QProcess>
#include <QStandardPaths>
#include <QUrl>

#include <csignal>
#include <utility>

#include <sys/prctl.h>

namespace danbi::studio {
namespace {

// clangd knows no line that ends in a lone CR. The replacement moves no byte.
QString text_for_clangd(QByteArray text)
{
    for (qsizetype at = 0; (at = text.indexOf('\r', at)) >= 0; ++at)
        if (at + 1 == text.size() || text[at + 1] != '\n')
            text[at] = '\n';
    return QString::fromUtf8(text);
}

} // namespace

QString clangd_program()
{
    if (qEnvironmentVariableIsSet("CLANGD"))
        return QStandardPaths::findExecutable(qEnvironmentVariable("CLANGD"));
    constexpr int oldest = 14, newest = 40;
    for (int version = newest; version >= oldest; --version)
        if (QString found = QStandardPaths::findExecutable("clangd-" + QString::number(version));
            !found.isEmpty())
            return found;
    return QStandardPaths::findExecutable("clangd");
}

ClangdClient::ClangdClient(const QString &file, const launch::CommandLine &command, const QByteArray &text)
    : process_(new QProcess), uri_(QUrl::fromLocalFile(file).toString(QUrl::FullyEncoded))
{
    connect(process_, &QProcess::readyReadStandardOutput, this, &ClangdClient::read_messages);
    process_->setStandardErrorFile(QProcess::nullDevice());
    process_->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    // With these, clangd reads no settings from the graph's folder, and writes no file.
    process_->start(clangd_program(),
                    {"--compile_args_from=lsp", "--enable-config=false", "--background-index=false",
                     "--pch-storage=memory", "--clang-tidy=false", "--header-insertion=never",
                     "--offset-encoding=utf-8", "--limit-results=300", "--log=error", "-j=1"});

    QJsonArray words;
    for (const std::string &word : command)
        words << QString::fromStdString(word);
    words << "-Wno-unknown-warning-option";
    const QJsonObject database{{file, QJsonObject{{"workingDirectory", "/"}, {"compilationCommand", words}}}};
    request("initialize",
            {{"capabilities", QJsonObject()},
             {"initializationOptions", QJsonObject{{"compilationDatabaseChanges", database}}}},
            [this](const QJsonValue &) {
                is_initialized_ = true;
                send({{"method", "initialized"}, {"params", QJsonObject()}});
                for (const QJsonObject &message : std::exchange(held_back_, {}))
                    send(message);
            });
    const QJsonObject document{
        {"uri", uri_}, {"languageId", "c"}, {"version", version_}, {"text", text_for_clangd(text)}};
    send({{"method", "textDocument/didOpen"}, {"params", QJsonObject{{"textDocument", document}}}});
}

// clangd holds nothing that must be saved, and the window does not wait for it.
ClangdClient::~ClangdClient()
{
    process_->disconnect(this);
    if (process_->state() == QProcess::NotRunning)
        process_->deleteLater();
    connect(process_, &QProcess::finished, process_, &QObject::deleteLater);
    process_->kill();
}

void ClangdClient::set_text(const QByteArray &text)
{
    const QJsonObject params{{"textDocument", QJsonObject{{"uri", uri_}, {"version", ++version_}}},
                             {"contentChanges", QJsonArray{QJsonObject{{"text", text_for_clangd(text)}}}},
                             {"wantDiagnostics", true}};
    send({{"method", "textDocument/didChange"}, {"params", params}});
}

void ClangdClient::ask(const QString &method, int line, int column, const Answer &answer)
{
    request(method,
            {{"textDocument", QJsonObject{{"uri", uri_}}},
             {"position", QJsonObject{{"line", line}, {"character", column}}}},
            answer);
}

void ClangdClient::request(const QString &method, const QJsonObject &params, const Answer &answer)
{
    answers_.insert(++last_id_, answer);
    send({{"id", last_id_}, {"method", method}, {"params", params}});
}

void ClangdClient::send(QJsonObject message)
{
    if (process_->state() == QProcess::NotRunning)
        return;
    if (!is_initialized_ && message.value("method") != "initialize") {
        held_back_ << message;
        return;
    }
    message["jsonrpc"] = "2.0";
    const QByteArray body = QJsonDocument(message).toJson(QJsonDocument::Compact);
    process_->write("Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body);
}

void ClangdClient::read_messages()
{
    received_ += process_->readAllStandardOutput();
    for (qsizetype end = 0; (end = received_.indexOf("\r\n\r\n")) >= 0;) {
        const qsizetype length = received_.left(end).split(':').back().trimmed().toLongLong();
        if (received_.size() < end + 4 + length)
            return;
        // An answer may open another tab, which ends this client, so it is taken outside this loop.
        const QJsonObject message = QJsonDocument::fromJson(received_.mid(end + 4, length)).object();
        QMetaObject::invokeMethod(this, [this, message] { take(message); }, Qt::QueuedConnection);
        received_.remove(0, end + 4 + length);
    }
}

void ClangdClient::take(const QJsonObject &message)
{
    const QJsonValue params = message["params"];
    if (!message.contains("method")) {
        if (const Answer answer = answers_.take(message["id"].toInt()))
            answer(message["result"]);
    } else if (message["method"] == "textDocument/publishDiagnostics" && params["version"] == version_) {
        emit diagnosed(params["diagnostics"].toArray());
    }
}

} // namespace danbi::studio
