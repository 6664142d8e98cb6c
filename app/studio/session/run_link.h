// The socket to a running program. It neither waits to read nor to write, and loses no command.
#pragma once

#include "app/services/launch/protocol.h"

#include <QSocketNotifier>

namespace danbi::studio {

class RunLink : public QObject {
    Q_OBJECT

public:
    explicit RunLink(int socket); // takes it over
    ~RunLink() override;

    int socket() const { return socket_; }
    void send(std::string_view command);

    // Commands are kept back from hold() until release(), which sends at least an empty line.
    void hold() { is_held_ = true; }
    void release();

    void read(); // what has come, which otherwise the event loop does

    // Nothing is signalled after this. A listener may call it, and then deleteLater().
    void close();

signals:
    void received(const danbi::launch::Message &message);
    void closed(); // by the other end

private:
    void write();

    int socket_;
    QSocketNotifier readable_;
    QSocketNotifier writable_;
    launch::MessageReader reader_;
    std::string unsent_;
    bool is_held_ = false;
};

} // namespace danbi::studio
