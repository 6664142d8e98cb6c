// The rows that tie a parameter's field to a run and to the machine: its slider, its remarks and its devices.
#include "app/studio/panels/inspector/pages.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/knobs.h"
#include "app/studio/panels/inspector/typed_numbers.h"
#include "app/studio/session/device_list.h"
#include "graphs/model/reference.h"

#include <cmath>

namespace danbi::studio {
namespace {

QString short_text(const graphs::Value &value)
{
    constexpr int longest = 40;
    return value.is_number() ? with_metric_prefix(value.real())
                             : field_text(value, Expect::list).left(longest);
}

// A whole number is written as a user would type it.
graphs::Bounds plainly_written(graphs::Bounds bounds)
{
    for (graphs::Value *end : {&bounds.min, &bounds.max})
        if (end->is_real() && end->real() == std::floor(end->real()) && std::abs(end->real()) < 0x1p53)
            *end = number_as(end->real(), "i64");
    return bounds;
}

Action slider_maker(const Sheet &sheet, const graphs::Kernel &kernel, const std::string &name,
                    const graphs::Bounds &bounds)
{
    return [target = &sheet.document, requests = sheet.requests, id = kernel.id, name, bounds] {
        const ElementId made = make_graph_parameter(*target, id, name, bounds);
        if (made == 0)
            return;
        target->select({});
        requests.reveal({made, "name"});
        requests.show_controls();
    };
}

void describe_live_row(Sheet &sheet, const graphs::Kernel *kernel, const std::string &name,
                       const graphs::Tunable &tunable, const ValueInRun &run)
{
    const graphs::Bounds bounds = kernel ? useful_bounds(sheet.document, *kernel, tunable)
                                         : static_cast<const graphs::Bounds &>(tunable);
    LiveField field{.name = qt(name),
                    .mark = Sheet::tr("live"),
                    .min = number_in(bounds.min),
                    .max = number_in(bounds.max),
                    .is_whole = tunable.type == "i64"};
    if (tunable.is_derived && !run.value.is_none())
        field.mark = Sheet::tr("live, now %1").arg(short_text(run.value));
    if (!tunable.is_derived && tunable.choices.items().empty())
        field.value = number_in(tunable.value);
    field.set = [target = &sheet.document, full = tunable.name, type = tunable.type](double number,
                                                                                     const QString &gesture) {
        turn_knob(*target, full, number_as(number, type), gesture);
    };
    if (kernel && !tunable.is_derived && !tunable.value.is_none())
        field.make_slider = slider_maker(sheet, *kernel, name, plainly_written(bounds));
    sheet.form.live(std::move(field));
}

} // namespace

void describe_tuning(Sheet &sheet, const graphs::Kernel *kernel, const std::string &name)
{
    const std::string full = kernel ? kernel->name + '.' + name : name;
    const graphs::Tunable *tunable = graphs::find_name(sheet.document.checked().tunables(), full);
    ValueInRun run = sheet.requests.in_run(full);
    // What the run says of the graph's parameter holds for a value that only names it.
    const graphs::Param *given = kernel ? graphs::find_name(kernel->params, name) : nullptr;
    if (const auto source = given ? graphs::reference_in(given->value) : std::nullopt;
        source && run.remark.text.isEmpty() && graphs::find_name(sheet.graph.params, *source))
        run.remark = sheet.requests.in_run(std::string(*source)).remark;
    if (tunable && tunable->is_live())
        describe_live_row(sheet, kernel, name, *tunable, run);
    else if (!run.type.empty()) // What is typed is invalid for now, and the rows must not jump.
        sheet.form.live({.name = qt(name), .mark = Sheet::tr("live")});

    const Theme &theme = Theme::current();
    if (!run.remark.text.isEmpty())
        sheet.form.hint(run.remark.text, run.remark.is_fault ? theme.error : theme.warning);
    else if (run.is_set_elsewhere && tunable && !tunable->is_derived)
        sheet.form.hint(Sheet::tr("The run was set to %1 from outside.").arg(short_text(run.value)),
                        theme.warning);
}

QString offer_devices(const Sheet &sheet, const graphs::Kernel &kernel, const std::string &name,
                      TextField &field)
{
    using State = DeviceList::Listing::State;
    const DeviceList::Listing listing = sheet.requests.devices->of(qt(kernel.use));
    QStringList values;
    for (const launch::Device &device : listing.devices) {
        if (device.parameter != name)
            continue;
        values << field_text(device.value, Expect::text);
        field.suggestion_labels << qt(device.label.empty() ? device.value : device.label);
    }
    field.suggestions = values + field.suggestions;
    field.look_up = [devices = sheet.requests.devices, use = qt(kernel.use),
                     folder = qt_path(sheet.document.folder())] { devices->look_for(use, folder); };
    field.look_up_state = listing.state == State::failed   ? Sheet::tr("The devices cannot be listed")
                          : listing.state != State::listed ? Sheet::tr("Looking for devices…")
                          : values.isEmpty()               ? Sheet::tr("No device was found")
                                                           : Sheet::tr("Devices");
    return listing.state == State::failed ? Sheet::tr("The devices cannot be listed. %1").arg(listing.failure)
                                          : QString();
}

} // namespace danbi::studio
