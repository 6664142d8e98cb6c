// Everything that a graph file can say, as plain values. A Graph may be invalid: only check() judges it.
// Copies are cheap enough to keep one per undo step. An empty string or a none Value is an absent key.
#pragma once

#include "graphs/model/value.h"

#include <optional>

namespace danbi::graphs {

inline constexpr int file_format = 2;

// Names an element for as long as the process lives. Never saved, and never 0.
using ElementId = std::uint64_t;
ElementId new_id();

// What every part of a graph has. A copy keeps the id, so give a duplicate a new one.
struct Element {
    ElementId id = new_id();
    std::vector<Entry> unread; // unknown keys and wrongly typed values; saved back unless the field is set
    Value written;             // the table as it was read: the source of comments, key order and positions

    // Where `key` was read, or else the element itself.
    Position where(std::string_view key = {}) const;

    // Ids, comments and places in the file do not count. To compare comments too, compare saved text.
    bool operator==(const Element &other) const { return unread == other.unread; }
};

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point &) const = default;
};

// The nearest point of the grid, whose step is 10.
Point snapped(Point point);

// An element with a name and a box on the canvas.
struct Node : Element {
    std::string name;
    std::optional<Point> position; // its top left corner, from [layout]
    Value written_position;        // carries the comments of that line

    bool operator==(const Node &other) const;
};

// "KERNEL.PORT". Text of any other shape is kept whole in `kernel`.
struct PortRef {
    std::string kernel;
    std::string port;

    static PortRef parse(std::string_view text);
    std::string text() const;
    auto operator<=>(const PortRef &) const = default;
};

// The values that a parameter may have. See bounds.h.
struct Bounds {
    Value min, max; // of a number, or of each item of an array
    Value choices;  // an array of numbers or of strings; none or empty for any

    bool has_bounds() const { return !min.is_none() || !max.is_none() || !choices.items().empty(); }
    bool operator==(const Bounds &) const = default;
};

// `name = value`, or `name = { type = ..., value = ..., note = ... }` once it has more than a value.
struct Param : Element, Bounds {
    std::string name;
    Value value;      // in a kernel, a string may be a reference. None: whoever uses the graph must set it
    std::string type; // "i64", "f64", "bool", "string" or such as "f32[]". Empty: that of the value
    std::string note;
    bool live = false; // A kernel's own may change in a run. Any other must then be live by its uses.

    bool operator==(const Param &) const = default;
};

struct Port : Element {
    std::string name;
    std::string type;
    Value pop, peek, push; // each none, an integer, or a reference such as "$window"
    std::string note;

    // What the port says of its stream. Each Value is none, a number or a reference.
    std::string like;                                             // the name of an input
    Value pad_before, pad_after, max_channels;                    // of an input
    Value sample_rate, channels, centre_frequency, width, height; // of an output
    bool described = false;                                       // an output that its kernel describes in C

    bool operator==(const Port &) const = default;
};

// One entry of a kernel's `buffers = { field = "buffer name" }`.
struct BufferUse : Element {
    std::string field;
    std::string buffer;

    bool operator==(const BufferUse &) const = default;
};

struct Kernel : Node {
    std::string label, note;
    std::string use, type;        // "PACK.KERNEL" and its item type, or "./other.danbi"
    std::string function, source; // as written: see function_name() and source_name()
    std::string style;            // empty or "paper"
    bool parallel = false;
    bool ordered = true;
    bool blocking = false;
    bool clock = false;                // real time paces it
    Value stack;                       // bytes, or a string such as "16M"
    Value firings;                     // an integer or a reference
    Value rank;                        // an integer: where it runs when there are several ranks
    std::vector<Port> inputs, outputs; // empty with `use`: check() resolves those ports
    std::vector<Param> params;
    std::vector<BufferUse> buffers;
    bool enabled = true;  // false leaves it out, with the queues that touch it
    bool bypass = false;  // its one input is joined to its one output
    std::string mismatch; // empty or "error", or "warn": streams that it cannot take only draw a warning

    bool uses_subgraph() const;
    std::string function_name() const; // `function`, or else `name`
    std::string source_name() const;   // `source`, or else FUNCTION.c
    bool operator==(const Kernel &) const = default;
};

struct Queue : Element {
    PortRef from, to;
    Value capacity; // an integer or a reference
    bool feedback = false;
    Value initial; // an array of items: see items.h

    bool operator==(const Queue &) const = default;
};

struct Ticket : Element {
    PortRef issuer;
    std::vector<PortRef> servers;

    bool operator==(const Ticket &) const = default;
};

struct Buffer : Node {
    std::string type;
    Value values; // an array of items, or none with `file`
    std::string file;
    std::string note;

    bool operator==(const Buffer &) const = default;
};

struct Field : Element {
    std::string name;
    std::string type;                  // a number type or another record
    std::optional<std::int64_t> count; // makes it a C array

    bool operator==(const Field &) const = default;
};

// A [[type]].
struct Record : Element {
    std::string name;
    std::vector<Field> fields;
    std::string note;

    bool operator==(const Record &) const = default;
};

// A subgraph's own [[input]], tied to inputs inside it.
struct GraphInput : Node {
    std::vector<PortRef> to;
    std::string note;
    Value sample_rate, channels; // each none, a number or a reference

    bool operator==(const GraphInput &) const = default;
};

// A subgraph's own [[output]], tied to one output inside it.
struct GraphOutput : Node {
    PortRef from;
    std::string note;

    bool operator==(const GraphOutput &) const = default;
};

// A [[sticky]]: a note on the canvas. Its name only ties it to its line in [layout].
struct Sticky : Node {
    std::string text;
    std::optional<std::int64_t> width;

    bool operator==(const Sticky &) const = default;
};

struct Graph : Element {
    std::string name, note;
    Value latency; // seconds, or a reference
    std::vector<std::string> libraries, sources, compile_flags, link_flags;
    std::vector<Param> params;
    std::vector<Record> records;
    std::vector<Buffer> buffers;
    std::vector<GraphInput> inputs;
    std::vector<GraphOutput> outputs;
    std::vector<Kernel> kernels;
    std::vector<Queue> queues;
    std::vector<Ticket> tickets;
    std::vector<Sticky> stickies;
    Element layout; // `unread` holds the lines of [layout] that place nothing

    bool operator==(const Graph &) const = default;
};

} // namespace danbi::graphs
