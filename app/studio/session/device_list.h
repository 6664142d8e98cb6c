// The devices that are there, as `danbi devices` lists them. Listing runs a pack's code, so it happens only
// on request, and in a child process.
#pragma once

#include "app/services/launch/devices.h"
#include "app/studio/session/command_job.h"

#include <QMap>
#include <QTimer>

namespace danbi::studio {

class DeviceList : public QObject {
    Q_OBJECT

public:
    struct Listing {
        enum class State { unknown, looking, listed, failed };

        State state = State::unknown;
        std::vector<launch::Device> devices; // While it looks, these are the ones that it found last.
        QString failure;
    };

    explicit DeviceList(QObject *parent = nullptr);

    // `kernel` is such as "audio.play", and `folder` is the graph's, which may hold packs.
    void look_for(const QString &kernel, const QString &folder);
    Listing of(const QString &kernel) const { return listings_.value(kernel); }

signals:
    void changed();

private:
    void take_output(const std::string &output, const QString &last_words, bool has_succeeded);
    void conclude(Listing listing);

    CommandJob job_;
    QTimer patience_;
    QString sought_;
    QMap<QString, Listing> listings_;
};

} // namespace danbi::studio
