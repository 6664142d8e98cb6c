// The watcher belongs to the context, so that nothing is delivered to an object that has gone.
#include "app/studio/profiler/background.h"

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

#include <memory>

namespace danbi::studio {

void in_background(QObject &context, const std::function<Sequel()> &work)
{
    const auto promise = std::make_shared<QPromise<void>>();
    const auto sequel = std::make_shared<Sequel>();
    auto *watcher = new QFutureWatcher<void>(&context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, &context, [watcher, sequel] {
        watcher->deleteLater();
        (*sequel)();
    });
    promise->start();
    watcher->setFuture(promise->future());
    QThreadPool::globalInstance()->start([=] {
        *sequel = work();
        promise->finish();
    });
}

} // namespace danbi::studio
