// Speaks the Settings interface of the XDG desktop portal.
#include "app/studio/panels/look/desktop_portal.h"

#include "app/studio/panels/look/appearance.h"

#include <QDBusConnection>
#include <QDBusVariant>

namespace danbi::studio {
namespace {

constexpr auto service = "org.freedesktop.portal.Desktop";
constexpr auto object = "/org/freedesktop/portal/desktop";
constexpr auto settings = "org.freedesktop.portal.Settings";
constexpr auto scheme_group = "org.freedesktop.appearance";
constexpr auto scheme_key = "color-scheme";

enum Scheme { no_preference, prefers_dark, prefers_light };

void adopt_scheme(QVariant value)
{
    // Read wraps its answer twice, and the signal once.
    while (value.metaType() == QMetaType::fromType<QDBusVariant>())
        value = value.value<QDBusVariant>().variant();
    const uint scheme = value.toUInt();
    Appearance::instance().set_desktop_prefers_dark(
        scheme == no_preference ? std::nullopt : std::optional(scheme == prefers_dark));
}

} // namespace

DesktopPortal::DesktopPortal()
{
    // With no address, asking for the bus would launch one.
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        return;
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, object, settings, "SettingChanged", this, SLOT(take_change(QDBusMessage)));
    QDBusMessage read = QDBusMessage::createMethodCall(service, object, settings, "Read");
    read << scheme_group << scheme_key;
    bus.callWithCallback(read, this, SLOT(take_answer(QDBusMessage)));
}

void DesktopPortal::take_change(const QDBusMessage &signal)
{
    const QVariantList setting = signal.arguments();
    if (setting.value(0).toString() == scheme_group && setting.value(1).toString() == scheme_key)
        adopt_scheme(setting.value(2));
}

void DesktopPortal::take_answer(const QDBusMessage &reply)
{
    adopt_scheme(reply.arguments().value(0));
}

} // namespace danbi::studio
