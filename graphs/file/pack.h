// A pack of library kernels: a folder with a manifest, pack.toml, and C files.
#pragma once

#include "graphs/model/problem.h"

#include <filesystem>

namespace danbi::graphs {

inline constexpr std::string_view manifest_name = "pack.toml";

// Stands for the `type` of the kernel that uses it, as the type of a port or a buffer, or in "$type[]".
inline constexpr std::string_view generic_type = "$type";

struct PackPort : Port {
    Value count;           // if set, it stands for that many ports: NAME0, NAME1...
    bool optional = false; // it needs no queue
    bool deals = false;    // the output is a part of the input that it is `like`
    Value gathers;         // unless this number is 0, the output puts such parts together again

    bool operator==(const PackPort &) const = default;
};

struct PackParam : Param {
    bool fixed = false;    // compiled in, so the graph writes it out. Filled in: see value_type
    std::string follows;   // arithmetic without "$( )", whose result it takes unless it is set
    std::string frequency; // such arithmetic, for the frequency that it stands for
    std::string devices;   // the source kernel of the same pack that lists the values that are there now

    // These serve only forms and manuals.
    std::string unit;      // such as "Hz"
    std::string applies;   // arithmetic that is 0 where it has no effect: see analysis/applying.h
    bool advanced = false; // folded away while it is unset

    bool names_a_type() const { return type == "type"; }
    std::string value_type() const; // "string" for a type or an expression, which are always fixed
};

struct PackBuffer : Element {
    std::string name; // the field
    std::string type;
    std::string note;
};

// A kernel that is already set up for a word, such as "lowpass".
struct PackPreset : Element {
    std::string name;
    std::string note;
    std::vector<std::string> keywords;
    std::string type; // the item type; empty leaves it open
    Value params;     // a table, as a graph would write it
};

struct PackKernel : Element {
    std::string name;     // "read"
    std::string note;     // its documentation; the first line is the summary
    std::string function; // filled in: by default PACK_KERNEL
    std::string source;   // filled in: by default KERNEL.c, in the pack's folder
    bool parallel = false;
    bool ordered = true;
    bool blocking = false;
    bool clock = false; // real time paces it
    Value stack;
    Value firings;
    std::vector<std::string> types;        // the item types that it takes; empty for any, records too
    std::vector<std::string> libraries;    // filled in: its own and the pack's
    std::vector<PackPort> inputs, outputs; // rates refer to `params`
    std::vector<PackParam> params;         // all declared; one with no value is required
    std::vector<PackBuffer> buffers;
    std::vector<std::string> needs_one_of; // parameters, of which one must differ from its default
    std::vector<std::string> keywords;     // other words by which users seek it
    std::vector<PackPreset> presets;
    bool lists_devices = false; // filled in: a parameter names it as its `devices`

    bool is_generic() const; // whether it needs a `type`
    bool is_block() const;

    // The port of this name, or the one whose `count` gives it. Null if there is none.
    const PackPort *find_port(std::string_view port) const;
};

struct Pack : Element {
    std::string name; // that of its folder
    std::string note;
    std::filesystem::path folder;
    std::vector<std::string> libraries;
    std::vector<Record> records;
    std::vector<PackKernel> kernels; // empty if it is broken
    std::vector<Problem> problems;   // why it is broken

    std::filesystem::path manifest() const { return folder / manifest_name; }
};

Pack load_pack(const std::filesystem::path &folder);

} // namespace danbi::graphs
