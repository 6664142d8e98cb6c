#include "app/studio/session/device_list.h"

namespace danbi::studio {

DeviceList::DeviceList(QObject *parent) : QObject(parent)
{
    constexpr int patience_ms = 60'000; // The first listing compiles its kernel.
    patience_.setSingleShot(true);
    patience_.setInterval(patience_ms);
    connect(&job_, &CommandJob::ended, this, &DeviceList::take_output);
    connect(&patience_, &QTimer::timeout, this, [this] {
        job_.cancel();
        conclude({.state = Listing::State::failed, .failure = tr("There was no answer within a minute.")});
    });
}

void DeviceList::look_for(const QString &kernel, const QString &folder)
{
    if (job_.is_running() && sought_ == kernel)
        return;
    if (job_.is_running())
        listings_.remove(sought_);
    sought_ = kernel;
    listings_[kernel].state = Listing::State::looking;
    patience_.start();
    job_.start(folder, {"devices", kernel});
    emit changed();
}

void DeviceList::take_output(const std::string &output, const QString &last_words, bool has_succeeded)
{
    constexpr int lines_shown = 3;
    if (auto devices = launch::parse_devices(output); devices && has_succeeded)
        conclude({.state = Listing::State::listed, .devices = std::move(*devices)});
    else
        conclude({.state = Listing::State::failed,
                  .failure = last_words.section('\n', -lines_shown, -1, QString::SectionSkipEmpty)});
}

void DeviceList::conclude(Listing listing)
{
    patience_.stop();
    listings_[sought_] = std::move(listing);
    emit changed();
}

} // namespace danbi::studio
