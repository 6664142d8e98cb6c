// The parameters that a library kernel or a subgraph offers: those that apply, with a filter's plot above
// them and the advanced ones folded away.
#include "app/studio/panels/inspector/pages.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/knobs.h"
#include "app/studio/document/note_text.h"
#include "app/studio/document/palette.h"
#include "app/studio/panels/filters/filter_row.h"
#include "graphs/analysis/applying.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"

namespace danbi::studio {
namespace {

using graphs::Interface;
using graphs::Kernel;
using graphs::Param;
using graphs::Setting;

QStringList suggestions_for(const Sheet &sheet, const Setting &setting)
{
    QStringList suggestions = setting.type == "bool" ? QStringList{"true", "false"} : QStringList();
    suggestions += qt_list(setting.choices);
    // A view takes the parameter's name, where a reference would give it the value.
    if (setting.name == "click_sets") {
        for (const graphs::Tunable &tunable : sheet.document.checked().tunables())
            if (tunable.is_live() && tunable.value.is_number() && tunable.name.find('.') == std::string::npos)
                suggestions << qt(tunable.name);
        return suggestions;
    }
    return setting.fixed ? suggestions : suggestions + sheet.references();
}

QString with_unit(const QString &number, const QString &unit)
{
    return unit.isEmpty() ? number : number + ' ' + unit;
}

// Gives what an empty field stands for, and where that comes from if it follows a stream.
QString unset_text(const Sheet &sheet, const Kernel &kernel, const Setting &setting, const QString &unit)
{
    const auto &inherited = sheet.document.checked().inherited;
    if (const auto all = inherited.find(kernel.name); all != inherited.end()) {
        const auto found = std::ranges::find(all->second, setting.name, &graphs::Inherited::param);
        if (found != all->second.end()) {
            const QString value = found->value.is_number()
                                      ? with_unit(qt(streams::number_text(found->value.real())), unit)
                                      : QString();
            if (found->origin.empty() || found->origin == kernel.name)
                return value.isEmpty() ? Sheet::tr("follows the stream") : value;
            return (value.isEmpty() ? value : value + ", ") + Sheet::tr("from %1").arg(qt(found->origin));
        }
    }
    if (!setting.follows.empty())
        return Sheet::tr("follows the stream");
    if (setting.default_value.is_none())
        return unit.isEmpty() ? Sheet::tr("required") : Sheet::tr("required, in %1").arg(unit);
    const QString text = field_text(setting.default_value, expected_for(setting.type));
    return setting.default_value.is_number() ? with_unit(text, unit) : text;
}

// Where a kernel has no sample rate, its frequencies and times count by items.
QString unit_of(const Setting &setting, const graphs::PackParam *declared, const Interface &interface)
{
    const Setting *rate = graphs::find_name(interface.params, "sample_rate");
    const Setting *nominal = graphs::find_name(interface.params, "nominal_rate");
    const bool counts_by_rate = rate && rate != &setting && (setting.unit == "Hz" || setting.unit == "s") &&
                                (nominal || (declared && !declared->frequency.empty()));
    if (counts_by_rate && nominal && nominal->value.real() > 0)
        return {};
    if (counts_by_rate && (rate->value == graphs::Value(0.0) || rate->value == graphs::Value(1.0)))
        return setting.unit == "Hz" ? Sheet::tr("cycles/item") : Sheet::tr("items");
    return qt(setting.unit);
}

QString type_and_bounds(const Setting &setting)
{
    const QString min = field_text(setting.min, Expect::anything),
                  max = field_text(setting.max, Expect::anything);
    QString text = qt(setting.type);
    if (setting.min.is_number() && setting.max.is_number())
        text += Sheet::tr(", from %1 to %2").arg(min, max);
    else if (setting.min.is_number())
        text += Sheet::tr(", at least %1").arg(min);
    else if (setting.max.is_number())
        text += Sheet::tr(", at most %1").arg(max);
    return text;
}

class OfferedParameters {
public:
    OfferedParameters(Sheet &sheet, const Kernel &kernel, const Interface &interface)
        : sheet_(sheet),
          kernel_(kernel),
          interface_(interface),
          library_(find_library_kernel(sheet.document, kernel.use))
    {}

    void describe()
    {
        std::vector<const Setting *> advanced;
        for (const Setting &setting : interface_.params) {
            if (!is_in_use(setting) && !is_offered(setting))
                continue;
            if (declared(setting) && declared(setting)->advanced)
                advanced.push_back(&setting);
            else
                describe_field(setting);
        }
        const bool is_open = !advanced.empty() && sheet_.form.fold(Sheet::tr("Advanced"));
        for (const Setting *setting : advanced)
            if (is_open || is_in_use(*setting))
                describe_field(*setting);
    }

private:
    const graphs::PackParam *declared(const Setting &setting) const
    {
        return library_ ? graphs::find_name(library_->params, setting.name) : nullptr;
    }

    bool applies(const Setting &setting) const
    {
        return !declared(setting) || graphs::applies(*declared(setting), interface_.params);
    }

    // A field must not vanish under the user who is emptying it.
    bool is_in_use(const Setting &setting) const
    {
        return graphs::find_name(kernel_.params, setting.name) || sheet_.form.is_editing(qt(setting.name));
    }

    // While a half-typed value cannot tell what applies, the form keeps the fields that it has.
    bool is_offered(const Setting &setting) const
    {
        if (!declared(setting) || declared(setting)->applies.empty())
            return true;
        for (const std::string &name : graphs::deciding_params(*library_, *declared(setting)))
            if (const Setting *decider = graphs::find_name(interface_.params, name);
                decider && decider->value.is_none() && sheet_.form.is_editing(qt(name)))
                return sheet_.form.had_field(qt(setting.name));
        return applies(setting);
    }

    // An empty field takes the parameter out of the file, so that the default holds.
    TextField field_for(const Setting &setting) const
    {
        const Expect expect = expected_for(setting.type);
        const QString unit = unit_of(setting, declared(setting), interface_);
        const auto set = [name = setting.name, expect, unit](Kernel &edited, const QString &text) {
            if (text.isEmpty())
                std::erase_if(edited.params, [&](const Param &each) { return each.name == name; });
            else
                set_kernel_value(edited, name, parse_field(without_unit(text, unit), expect));
        };
        TextField field{
            .label = qt(setting.name),
            .placeholder = unset_text(sheet_, kernel_, setting, unit),
            .help = qt(setting.type) + ". " + plain_note(setting.note),
            .suggestions = suggestions_for(sheet_, setting),
            .set = sheet_.editor(kernel_, Sheet::tr("Change %1").arg(qt(setting.name)), set,
                                 "params." + setting.name),
            .unit = unit,
        };
        if (const Param *given = graphs::find_name(kernel_.params, setting.name))
            Sheet::show_value(field, given->value, expect);
        return graphs::is_path_param(setting.name) ? sheet_.with_browse(field) : field;
    }

    void describe_field(const Setting &setting)
    {
        TextField field = field_for(setting);
        const TextAction set = field.set;
        const QString failure =
            setting.devices.empty() ? QString() : offer_devices(sheet_, kernel_, setting.name, field);
        const bool wants_help = sheet_.form.explained(std::move(field));
        if (const Param *given = graphs::find_name(kernel_.params, setting.name)) {
            sheet_.finish_row(*given, "value");
            sheet_.problems([&](const graphs::Problem &problem) { return problem.part == given->id; });
        }
        if (!failure.isEmpty())
            sheet_.form.hint(failure, Theme::current().warning);
        if (applies(setting)) {
            describe_tuning(sheet_, &kernel_, setting.name);
        } else if (graphs::find_name(kernel_.params, setting.name)) {
            sheet_.form.hint(why_idle(setting), Theme::current().warning);
            sheet_.form.button(Sheet::tr("Remove %1").arg(qt(setting.name)), [set] { set({}); });
        }
        if (wants_help)
            sheet_.form.nest([&] {
                sheet_.note(interface_, setting.note);
                sheet_.form.hint(type_and_bounds(setting));
            });
    }

    QString why_idle(const Setting &setting) const
    {
        std::vector<std::string> states;
        for (const std::string &name : graphs::deciding_params(*library_, *declared(setting)))
            if (const Setting *decider = graphs::find_name(interface_.params, name);
                decider && !decider->value.is_none() && !decider->value.is_array())
                states.push_back(name + " is " + field_text(decider->value, Expect::text).toStdString());
        if (states.empty())
            return Sheet::tr("This has no effect with the other values.");
        return Sheet::tr("This has no effect while %1.")
            .arg(qt(graphs::listed({states.begin(), states.end()})));
    }

    Sheet &sheet_;
    const Kernel &kernel_;
    const Interface &interface_;
    std::shared_ptr<const graphs::PackKernel> library_;
};

} // namespace

void describe_offered_parameters(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    OfferedParameters(sheet, kernel, interface).describe();
}

void describe_filter(Sheet &sheet, const Kernel &kernel)
{
    const auto settings = filter_settings(kernel, sheet.document.checked());
    // A user's own pack of that name has other designs.
    if (!settings || !is_built_in(sheet.document, kernel.use))
        return;
    FilterRow &row = sheet.form.filter();
    const QPointer document = &sheet.document;
    row.plot().can_move = [document, id = kernel.id](const std::string &name) {
        return document && can_move_number(*document, id, name);
    };
    row.plot().on_moved = [document, id = kernel.id, finished = sheet.form.on_finished](
                              const NumberValues &values, const QString &gesture) {
        move_numbers(*document, id, values, gesture);
        finished();
    };
    row.present(*settings);
}

} // namespace danbi::studio
