// The keys of each table and the fields that hold them, in the order in which new keys are written.
// Reading, writing and the report of unknown keys all follow these lists.
#pragma once

#include "graphs/file/pack.h"

#include <tuple>

namespace danbi::graphs {

template <class Owner, class Type>
struct Key {
    std::string_view name;
    Type Owner::*field;
};

template <class Owner, class Type>
Key(const char *, Type Owner::*) -> Key<Owner, Type>;

template <class T>
inline constexpr std::tuple<> keys_of;

// clang-format off
template <>
inline constexpr std::tuple keys_of<Param>{
    Key{"type", &Param::type}, Key{"value", &Param::value}, Key{"min", &Param::min},
    Key{"max", &Param::max}, Key{"choices", &Param::choices}, Key{"live", &Param::live},
    Key{"note", &Param::note}};

template <>
inline constexpr std::tuple keys_of<Port>{
    Key{"name", &Port::name}, Key{"type", &Port::type}, Key{"pop", &Port::pop}, Key{"peek", &Port::peek},
    Key{"push", &Port::push}, Key{"pad_before", &Port::pad_before}, Key{"pad_after", &Port::pad_after},
    Key{"max_channels", &Port::max_channels}, Key{"like", &Port::like}, Key{"described", &Port::described},
    Key{"sample_rate", &Port::sample_rate}, Key{"channels", &Port::channels},
    Key{"centre_frequency", &Port::centre_frequency}, Key{"width", &Port::width},
    Key{"height", &Port::height}, Key{"note", &Port::note}};

template <>
inline constexpr std::tuple keys_of<Kernel>{
    Key{"name", &Kernel::name}, Key{"label", &Kernel::label}, Key{"note", &Kernel::note},
    Key{"use", &Kernel::use}, Key{"type", &Kernel::type}, Key{"enabled", &Kernel::enabled},
    Key{"bypass", &Kernel::bypass}, Key{"mismatch", &Kernel::mismatch}, Key{"function", &Kernel::function},
    Key{"source", &Kernel::source}, Key{"style", &Kernel::style}, Key{"parallel", &Kernel::parallel},
    Key{"ordered", &Kernel::ordered}, Key{"blocking", &Kernel::blocking}, Key{"clock", &Kernel::clock},
    Key{"stack", &Kernel::stack}, Key{"rank", &Kernel::rank}, Key{"inputs", &Kernel::inputs},
    Key{"outputs", &Kernel::outputs}, Key{"firings", &Kernel::firings}, Key{"params", &Kernel::params},
    Key{"buffers", &Kernel::buffers}};

template <>
inline constexpr std::tuple keys_of<Queue>{
    Key{"from", &Queue::from}, Key{"to", &Queue::to}, Key{"capacity", &Queue::capacity},
    Key{"feedback", &Queue::feedback}, Key{"initial", &Queue::initial}};

template <>
inline constexpr std::tuple keys_of<Ticket>{Key{"issuer", &Ticket::issuer}, Key{"servers", &Ticket::servers}};

template <>
inline constexpr std::tuple keys_of<Buffer>{
    Key{"name", &Buffer::name}, Key{"note", &Buffer::note}, Key{"type", &Buffer::type},
    Key{"file", &Buffer::file}, Key{"values", &Buffer::values}};

template <>
inline constexpr std::tuple keys_of<Field>{
    Key{"name", &Field::name}, Key{"type", &Field::type}, Key{"count", &Field::count}};

template <>
inline constexpr std::tuple keys_of<Record>{
    Key{"name", &Record::name}, Key{"note", &Record::note}, Key{"fields", &Record::fields}};

template <>
inline constexpr std::tuple keys_of<GraphInput>{
    Key{"name", &GraphInput::name}, Key{"note", &GraphInput::note}, Key{"to", &GraphInput::to},
    Key{"sample_rate", &GraphInput::sample_rate}, Key{"channels", &GraphInput::channels}};

template <>
inline constexpr std::tuple keys_of<GraphOutput>{
    Key{"name", &GraphOutput::name}, Key{"note", &GraphOutput::note}, Key{"from", &GraphOutput::from}};

template <>
inline constexpr std::tuple keys_of<Sticky>{
    Key{"name", &Sticky::name}, Key{"width", &Sticky::width}, Key{"text", &Sticky::text}};

// `format` and [layout] are read and written apart.
template <>
inline constexpr std::tuple keys_of<Graph>{
    Key{"name", &Graph::name}, Key{"note", &Graph::note}, Key{"latency", &Graph::latency},
    Key{"libraries", &Graph::libraries}, Key{"sources", &Graph::sources},
    Key{"compile_flags", &Graph::compile_flags}, Key{"link_flags", &Graph::link_flags},
    Key{"params", &Graph::params}, Key{"type", &Graph::records}, Key{"buffer", &Graph::buffers},
    Key{"input", &Graph::inputs}, Key{"output", &Graph::outputs}, Key{"kernel", &Graph::kernels},
    Key{"queue", &Graph::queues}, Key{"ticket", &Graph::tickets}, Key{"sticky", &Graph::stickies}};

template <>
inline constexpr std::tuple keys_of<PackPort> = std::tuple_cat(keys_of<Port>, std::tuple{
    Key{"count", &PackPort::count}, Key{"optional", &PackPort::optional}, Key{"deals", &PackPort::deals},
    Key{"gathers", &PackPort::gathers}});

template <>
inline constexpr std::tuple keys_of<PackParam> = std::tuple_cat(keys_of<Param>, std::tuple{
    Key{"fixed", &PackParam::fixed}, Key{"follows", &PackParam::follows},
    Key{"frequency", &PackParam::frequency}, Key{"devices", &PackParam::devices},
    Key{"unit", &PackParam::unit}, Key{"applies", &PackParam::applies}, Key{"advanced", &PackParam::advanced}});

template <>
inline constexpr std::tuple keys_of<PackPreset>{
    Key{"name", &PackPreset::name}, Key{"keywords", &PackPreset::keywords}, Key{"note", &PackPreset::note},
    Key{"type", &PackPreset::type}, Key{"params", &PackPreset::params}};

template <>
inline constexpr std::tuple keys_of<PackBuffer>{
    Key{"name", &PackBuffer::name}, Key{"type", &PackBuffer::type}, Key{"note", &PackBuffer::note}};

template <>
inline constexpr std::tuple keys_of<PackKernel>{
    Key{"name", &PackKernel::name}, Key{"note", &PackKernel::note}, Key{"function", &PackKernel::function},
    Key{"source", &PackKernel::source}, Key{"parallel", &PackKernel::parallel},
    Key{"ordered", &PackKernel::ordered}, Key{"blocking", &PackKernel::blocking},
    Key{"clock", &PackKernel::clock}, Key{"stack", &PackKernel::stack}, Key{"firings", &PackKernel::firings},
    Key{"types", &PackKernel::types}, Key{"libraries", &PackKernel::libraries},
    Key{"inputs", &PackKernel::inputs},
    Key{"outputs", &PackKernel::outputs}, Key{"params", &PackKernel::params},
    Key{"buffers", &PackKernel::buffers}, Key{"needs_one_of", &PackKernel::needs_one_of},
    Key{"keywords", &PackKernel::keywords}, Key{"presets", &PackKernel::presets}};

template <>
inline constexpr std::tuple keys_of<Pack>{
    Key{"note", &Pack::note}, Key{"libraries", &Pack::libraries}, Key{"type", &Pack::records},
    Key{"kernel", &Pack::kernels}};
// clang-format on

// Calls `visit(key, field)` for each key of `element`.
template <class T, class Visit>
void for_each_key(T &element, Visit visit)
{
    std::apply([&](auto... key) { (visit(key.name, element.*key.field), ...); },
               keys_of<std::remove_const_t<T>>);
}

// The key of a node's line in [layout] is this, then its name.
template <class T>
inline constexpr std::string_view layout_prefix = std::is_same_v<T, Buffer>        ? "buffer."
                                                  : std::is_same_v<T, GraphInput>  ? "input."
                                                  : std::is_same_v<T, GraphOutput> ? "output."
                                                  : std::is_same_v<T, Sticky>      ? "sticky."
                                                                                   : "";

} // namespace danbi::graphs
