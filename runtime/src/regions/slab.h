// One stretch of the stream on its way through a region.
//
// Its *body* is the firings that depend on nothing but the slab's own part of the entry. Any worker or rank
// can make them at any time, in memory of its own. Its *seam* is the few firings before those, whose windows
// reach back into the slab before it. They are made once that one has been committed. No firing is made
// twice.
//
// The queues inside count all items, but hold only those that a slab leaves unread.
#pragma once

#include "base/line.h"
#include "base/workspace.h"
#include "kernels/script.h"
#include "queues/port.h"
#include "scheduling/unit.h"

namespace danbi::runtime {

class BlockKernel;
class Region;

class Slab final : public Task, public Outing, public InLine<Slab> {
public:
    explicit Slab(Region &region);

    // Under the unit's lock: all that the members can make of so many more items of the entry.
    void reserve(std::uint64_t number, std::uint64_t items, const Worker *worker);

    void write_script(); // of the body
    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;
    void come_home(std::span<const StageCall> made, Pokes &pokes) override;

    bool is_parked = false; // until its seam can be made
    const Worker *last_worker = nullptr;

private:
    struct Stage {
        BlockContext *context = nullptr; // null if the member takes no part
        std::uint64_t first = 0, seam = 0, firings = 0;
        Nanos duration = 0;
    };

    // Positions in one stream.
    struct Stretch {
        bool is_stored = false;
        std::uint64_t start = 0, body = 0, end = 0; // the seam writes up to `body`
        std::uint64_t seam_from = 0, seam_to = 0;   // what seams write and read
        std::uint64_t unread = 0;                   // from here on, the members leave the items for later
        char *window = nullptr;                     // in the ring, at `start`, if it is stored
        Script::Place place{};                      // of the body
        std::size_t head = 0, tail = 0; // in edges_: what seams read of the body, and what is unread of it
        std::size_t seam = 0;           // in seams_
    };

    enum class Due { body, seam, commit };

    void reserve_stage(std::size_t index, std::uint64_t entry_end, std::uint64_t most, const Worker *worker);
    std::uint64_t position(std::size_t index, std::size_t input, std::uint64_t firing) const;
    void commit(Pokes &pokes);
    void store_unread(const Stretch &stretch, OutputPort &port) const;

    // In slab_running.cpp.
    void place_body(std::size_t index, std::size_t stride, std::size_t &edge_bytes);
    void note_body(std::span<const StageCall> made);
    void gather_seams();
    bool make_seam(std::size_t index, Worker &worker);

    Region &region_;
    std::uint64_t number_ = 0;
    Due due_ = Due::body;
    bool is_whole_ = true;
    std::vector<Stage> stages_;             // by member
    std::vector<Stretch> stretches_;        // by stream
    std::vector<Reservation> reservations_; // by port
    std::vector<std::size_t> called_;       // the member of each call of the script
    std::uint64_t entry_from_ = 0, entry_to_ = 0;
    char *entry_items_ = nullptr;
    Workspace edges_, seams_;
};

} // namespace danbi::runtime
