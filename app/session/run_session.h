// One `danbi run` at a time, as a child process. Users' code never runs in the editor, and nothing here waits
// for the child, so the window answers whether the graph hangs, crashes or floods its output.
#pragma once

#include "app/launch/diagnostics.h"
#include "app/launch/protocol.h"
#include "app/session/output_buffer.h"
#include "app/session/run_options.h"

#include <QObject>

#include <memory>

namespace danbi::studio {

class RunSession : public QObject {
    Q_OBJECT

public:
    enum class State { idle, building, running, stopping, cancelling };
    enum class Channel { output, error };
    enum class Outcome { finished, failed, invalid, build_failed, deadlock, stopped, killed };

    explicit RunSession(QObject *parent = nullptr);
    ~RunSession() override;

    // Kills the run before it, if there is one.
    void start(const QString &graph_file, const RunOptions &options);

    // The first call drains the graph, the second cancels it, and the third kills it. A run that does not
    // heed the cancel is killed after a few seconds.
    void stop();
    void kill();

    State state() const { return state_; }
    qint64 process_id() const;

signals:
    void state_changed();
    void received(const danbi::launch::Message &message);
    void diagnosed(const danbi::launch::Diagnostic &diagnostic);
    void wrote(danbi::studio::RunSession::Channel channel, const danbi::studio::OutputBuffer::Piece &piece);
    void wrote_binary(qint64 total_bytes);
    // `last_words` is the end of standard error, for an outcome that nothing else explains.
    void ended(danbi::studio::RunSession::Outcome outcome, const QString &last_words);

private:
    struct Child;

    void set_state(State state);
    void watch_child();
    void read_monitor();
    void read_streams();
    void scan_for_diagnostics(const QByteArray &bytes);
    void flush_output();
    void send(std::string_view command);
    void finish(Outcome outcome);

    std::unique_ptr<Child> child_;
    State state_ = State::idle;
};

} // namespace danbi::studio
