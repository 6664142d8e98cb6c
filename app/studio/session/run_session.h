// One run at a time: a `danbi run` as a child process, or a program that listens on a socket. Users' code
// never runs in the editor, and nothing here waits for the child, so the window answers whether the graph
// hangs, crashes or floods its output.
#pragma once

#include "app/services/launch/diagnostics.h"
#include "app/services/launch/protocol.h"
#include "app/studio/session/output_buffer.h"
#include "app/studio/session/run_options.h"

#include <QObject>

#include <memory>
#include <optional>

namespace danbi::studio {

class RunLink;

class RunSession : public QObject {
    Q_OBJECT

public:
    enum class State { idle, building, running, stopping, cancelling }; // attaching counts as building
    enum class Channel { output, error };
    enum class Outcome { finished, failed, invalid, build_failed, deadlock, stopped, killed, detached };

    explicit RunSession(QObject *parent = nullptr);
    ~RunSession() override;

    // Kills the run before it, if there is one.
    void start(const QString &graph_file, const RunOptions &options);

    // The same for a program that was started with --listen. Returns why it cannot, or an empty string.
    QString attach(const QString &socket_path);

    // One command of docs/protocol.md, without its line end. Does nothing if there is no run.
    void send(std::string_view command);

    // A run for the debugger starts its first hook only after this, so that gdb can attach.
    void release();

    // The first call drains the graph, the second cancels it, and the third kills it. A run that does not
    // heed the cancel is killed after a few seconds.
    void stop();
    void kill(); // an attached run is only left

    State state() const { return state_; }
    bool is_attached() const { return link_ && !child_; }
    const std::optional<launch::Paused> &pause() const { return pause_; } // the last, until the run resumes
    qint64 process_id() const; // of the child or of the other end of the socket, or 0

signals:
    void state_changed();
    void pause_changed();
    void about_to_end(); // The run is to be stopped or left, so a debugger must let its threads go.
    // An attached run has sent its graph. This comes before all else.
    void graph_arrived(const danbi::launch::GraphFiles &graph);
    // The time to send() set-up commands. In a run that the editor started, no kernel has fired yet.
    void greeted(const danbi::launch::Hello &hello);
    // Every message, except the pause in which `greeted` is signalled, if the user did not ask for it.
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
    void open_link(int socket);
    void receive(const launch::Message &message);
    void await_graph(const launch::Message &message);
    void deliver(const launch::Message &message);
    void read_streams();
    void scan_for_diagnostics(const QByteArray &bytes);
    void flush_output();
    void finish(Outcome outcome, const QString &cause = {});

    std::unique_ptr<Child> child_;
    RunLink *link_ = nullptr;
    State state_ = State::idle;
    bool hides_first_pause_ = false;
    std::optional<launch::Paused> pause_;
    std::vector<launch::Message> before_graph_;
};

} // namespace danbi::studio
