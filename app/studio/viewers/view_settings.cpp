// One row for each setting that this kind of view has.
#include "app/studio/viewers/view_settings.h"

#include "app/studio/panels/inspector/field_text.h"
#include "app/studio/panels/inspector/form.h"

namespace danbi::studio {
namespace {

using Change = std::function<void(ViewSpec)>;

QString plain(double number)
{
    return QString::number(number, 'g', 15);
}

void describe_kind(Form &form, const ViewSpec &spec, const Change &change)
{
    QStringList titles;
    for (const ViewKind kind : view_kinds)
        if (fits(kind, spec.shape) || kind == spec.kind)
            titles << title_of(kind);
    form.choice(Form::tr("Show as"), titles, title_of(spec.kind), [spec, change](const QString &title) {
        change(shown_as(spec, *std::ranges::find(view_kinds, title, title_of)));
    });
}

// The first of the options stands for empty text if `may_be_empty`.
void describe_choice(Form &form, const ViewSpec &spec, const QString &label, QString ViewSettings::*member,
                     QStringList options, bool may_be_empty, const Change &change)
{
    const QString none = may_be_empty ? options[0] : QString();
    const QString current = (spec.settings.*member).isEmpty() ? none : spec.settings.*member;
    if (!options.contains(current))
        options << current;
    form.choice(label, options, current, [spec, member, none, change](const QString &option) {
        ViewSpec edited = spec;
        edited.settings.*member = option == none ? QString() : option;
        change(edited);
    });
}

void describe_trigger(Form &form, const ViewSpec &spec, const Change &change)
{
    const QStringList modes{"off", "auto", "normal", "single"};
    form.choice(Form::tr("Trigger"), modes, spec.settings.is_triggered() ? spec.settings.mode : modes[0],
                [spec, modes, change](const QString &mode) {
                    ViewSpec edited = spec;
                    edited.settings.trigger = mode != modes[0];
                    edited.settings.mode = edited.settings.trigger ? mode : modes[1];
                    change(edited);
                });
    if (spec.settings.is_triggered())
        describe_choice(form, spec, Form::tr("Slope"), &ViewSettings::slope, {"rising", "falling"}, false,
                        change);
}

void describe_own_rows(Form &form, const ViewSpec &spec, const Change &change)
{
    if (spec.kind == ViewKind::scope)
        describe_trigger(form, spec, change);
    if (spec.kind == ViewKind::meter)
        describe_choice(form, spec, Form::tr("Scale"), &ViewSettings::scale, {"dBFS", "linear"}, false,
                        change);
    if (spec.kind == ViewKind::xy)
        form.check(Form::tr("Join the points"), spec.settings.lines, [spec, change] {
            ViewSpec edited = spec;
            edited.settings.lines = !edited.settings.lines;
            change(edited);
        });
    if (spec.kind == ViewKind::number)
        form.text({.label = Form::tr("Unit"),
                   .value = spec.settings.unit,
                   .set = [spec, change](const QString &unit) {
                       ViewSpec edited = spec;
                       edited.settings.unit = unit;
                       change(edited);
                   }});
}

void describe_number(Form &form, const ViewSpec &spec, const ViewSettings &followed,
                     const NumberSetting &setting, const Change &change)
{
    const bool is_range = setting.role == NumberSetting::Role::range;
    const auto fault = [setting, is_range](const QString &text) {
        bool is_number = false;
        const double number = as_plain_number(text).toDouble(&is_number);
        if (((setting.follows || is_range) && text.isEmpty()) ||
            (is_number && number >= setting.least && number <= setting.most))
            return QString();
        if (setting.most < std::numeric_limits<double>::max())
            return Form::tr("Type a number from %1 to %2.").arg(plain(setting.least), plain(setting.most));
        return setting.least == 0 ? Form::tr("Type a number that is not negative.")
                                  : Form::tr("Type a number.");
    };
    const auto set = [spec, setting, change](const QString &text) {
        ViewSpec edited = spec;
        setting.set(edited.settings, as_plain_number(text).toDouble());
        change(edited);
    };
    const double own = spec.settings.*setting.member, inherited = followed.*setting.member;
    const bool is_unset =
        is_range ? spec.settings.minimum == 0 && spec.settings.maximum == 0 : setting.follows && own == 0;
    form.text({.label = setting.label,
               .value = is_unset ? QString() : plain(own),
               .placeholder = is_range ? Form::tr("automatic")
                              : is_unset && inherited != 0
                                  ? Form::tr("%1, from the stream").arg(plain(inherited))
                                  : Form::tr("unknown"),
               .set = set,
               .fault = fault});
}

} // namespace

void describe_view_settings(Form &form, const ViewSpec &spec, const ViewSettings &followed,
                            const Change &change)
{
    describe_kind(form, spec, change);
    const std::vector<Channel> shown = spec.shape.channels_of({}, spec.kind == ViewKind::text);
    if (spec.kind != ViewKind::image && (shown.size() > 1 || !spec.settings.field.isEmpty())) {
        QStringList fields{Form::tr("(all)")};
        for (const Channel &channel : shown)
            if (!channel.name.isEmpty())
                fields << channel.name;
        describe_choice(form, spec, Form::tr("Field"), &ViewSettings::field, fields, true, change);
    }
    describe_own_rows(form, spec, change);
    for (const NumberSetting &setting : number_settings(spec.kind)) {
        const bool is_idle =
            (setting.role == NumberSetting::Role::trigger && !spec.settings.is_triggered()) ||
            (setting.member == &ViewSettings::trigger_channel && followed.channels <= 1);
        if (!is_idle)
            describe_number(form, spec, followed, setting, change);
    }
}

} // namespace danbi::studio
