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
        ViewSpec edited = spec;
        edited.kind = *std::ranges::find(view_kinds, title, title_of);
        for (const NumberSetting &setting : number_settings(edited.kind))
            setting.set(edited.settings, edited.settings.*setting.member);
        change(edited);
    });
}

void describe_field(Form &form, const ViewSpec &spec, const Change &change)
{
    const QString all = Form::tr("(all)");
    const QString current = spec.settings.field.isEmpty() ? all : spec.settings.field;
    QStringList fields{all};
    for (const Channel &channel : spec.shape.channels)
        fields << channel.name;
    if (!fields.contains(current))
        fields << current;
    form.choice(Form::tr("Field"), fields, current, [spec, change, all](const QString &field) {
        ViewSpec edited = spec;
        edited.settings.field = field == all ? QString() : field;
        change(edited);
    });
}

void describe_number(Form &form, const ViewSpec &spec, const ViewSettings &followed,
                     const NumberSetting &setting, const Change &change)
{
    const auto fault = [setting](const QString &text) {
        bool is_number = false;
        const double number = as_plain_number(text).toDouble(&is_number);
        return (setting.follows && text.isEmpty()) ||
                       (is_number && number >= setting.least && number <= setting.most)
                   ? QString()
                   : Form::tr("Type a number from %1 to %2.").arg(plain(setting.least), plain(setting.most));
    };
    const auto set = [spec, setting, change](const QString &text) {
        ViewSpec edited = spec;
        setting.set(edited.settings, as_plain_number(text).toDouble());
        change(edited);
    };
    const double own = spec.settings.*setting.member, inherited = followed.*setting.member;
    const bool is_unset = setting.follows && own == 0;
    form.text({.label = setting.label,
               .value = is_unset ? QString() : plain(own),
               .placeholder = is_unset && inherited != 0
                                  ? Form::tr("%1, from the stream").arg(plain(inherited))
                                  : Form::tr("unknown"),
               .set = set,
               .fault = fault});
}

} // namespace

void describe_view_settings(Form &form, const ViewSpec &spec, const streams::Stream &stream,
                            const Change &change)
{
    describe_kind(form, spec, change);
    if (spec.kind != ViewKind::image && (spec.shape.channels.size() > 1 || !spec.settings.field.isEmpty()))
        describe_field(form, spec, change);
    for (const NumberSetting &setting : number_settings(spec.kind))
        describe_number(form, spec, following(spec, stream).settings, setting, change);
    if (spec.kind == ViewKind::scope)
        form.check(Form::tr("Start at a rising edge"), spec.settings.trigger, [spec, change] {
            ViewSpec edited = spec;
            edited.settings.trigger = !edited.settings.trigger;
            change(edited);
        });
}

} // namespace danbi::studio
