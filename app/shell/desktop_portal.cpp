// Speaks the Settings interface of the XDG desktop portal.
#include "app/shell/desktop_portal.h"

#include "app/shell/appearance.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace danbi::studio {
namespace {

constexpr auto service = "org.freedesktop.portal.Desktop";
constexpr auto object = "/org/freedesktop/portal/desktop";
constexpr auto settings = "org.freedesktop.portal.Settings";
constexpr auto scheme_group = "org.freedesktop.appearance";
constexpr auto scheme_key = "color-scheme";

enum Scheme { no_preference, prefers_dark, prefers_light };

} // namespace

DesktopPortal::DesktopPortal()
{
    // With no address, asking for the bus would launch one.
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        return;
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, object, settings, "SettingChanged", this,
                SLOT(take_setting(QString, QString, QDBusVariant)));
    QDBusMessage read = QDBusMessage::createMethodCall(service, object, settings, "Read");
    read << scheme_group << scheme_key;
    bus.callWithCallback(read, this, SLOT(take_scheme(QDBusVariant)));
}

void DesktopPortal::take_setting(const QString &group, const QString &key, const QDBusVariant &value)
{
    if (group == scheme_group && key == scheme_key)
        take_scheme(value);
}

void DesktopPortal::take_scheme(const QDBusVariant &value)
{
    // Read wraps its answer twice, and the signal once.
    QVariant inner = value.variant();
    if (inner.metaType() == QMetaType::fromType<QDBusVariant>())
        inner = inner.value<QDBusVariant>().variant();
    const uint scheme = inner.toUInt();
    Appearance::instance().set_desktop_prefers_dark(
        scheme == no_preference ? std::nullopt : std::optional(scheme == prefers_dark));
}

} // namespace danbi::studio
