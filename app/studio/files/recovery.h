// Autosave. Each window copies its unsaved pages into a folder of its own, which it holds a lock on and
// removes when it closes. A folder whose owner is dead therefore holds work to bring back.
#pragma once

#include <QObject>

#include <future>
#include <memory>

class QLockFile;
class QTimer;

namespace danbi::studio {

class Workspace;

class Recovery : public QObject {
    Q_OBJECT

public:
    explicit Recovery(Workspace &workspace);
    ~Recovery() override;

    // Opens whatever dead editors left unsaved.
    void restore();

signals:
    void failed(const QString &message);

private:
    void start_writing();
    void restore_from(const QString &file);

    Workspace &workspace_;
    QString folder_;
    std::unique_ptr<QLockFile> lock_;
    QTimer *timer_;
    std::future<bool> written_; // on a thread, since a large graph takes longer than a keystroke may
};

} // namespace danbi::studio
