// The live parameters of the present run, and the changes on their way to it. Only one change is under way at
// a time, and a newer one replaces those that still wait, so a drag never floods the run or lags behind.
#pragma once

#include "app/services/launch/protocol.h"
#include "graphs/analysis/plan.h"

#include <QObject>

#include <deque>
#include <map>

namespace danbi::studio {

class RunSession;

class LiveValues : public QObject {
    Q_OBJECT

public:
    using Values = std::map<std::string, graphs::Value>;

    struct Parameter : graphs::Tunable {
        QString refusal;               // of the latest change that was asked for here
        bool is_set_elsewhere = false; // by another viewer, or by a replay
    };

    explicit LiveValues(RunSession &session);

    // A run is connected from its greeting to its end.
    bool is_connected() const { return is_connected_; }
    const std::vector<Parameter> &parameters() const { return parameters_; }
    const Parameter *find(const std::string &name) const;
    // Gives the value that the parameter will have if the run takes all that it has been asked.
    graphs::Value wanted(const Parameter &parameter) const;

    // Changes them together, and calls `on_taken` unless the run refuses or a newer change replaces this one.
    // Each name must be that of a parameter here, and each value of its type.
    void set(Values values, std::function<void()> on_taken = {});

signals:
    void connected(); // In a run that the editor started, what is set now comes before the first firing.
    void changed();
    void refused(const QString &message);

private:
    struct Request {
        Values values;
        std::function<void()> on_taken;
    };

    void greet(const launch::Hello &hello);
    void receive(const launch::Message &message);
    void take_values(const launch::Changed &change);
    void conclude_first(const QString &refusal);
    void send_first();
    void forget();

    RunSession &session_;
    bool is_connected_ = false;
    std::vector<Parameter> parameters_;
    std::map<std::string, std::size_t> index_;
    std::deque<Request> requests_; // The first has been sent.
};

} // namespace danbi::studio
