// The few firings at the start of a region's batch whose windows reach back into the batch before it.
//
// A batch's interior can be made at any time, by any worker or process. Its boundary is made once the batch
// before it has been committed, from a small copy of the items on both sides. So no firing is made twice, and
// the queues inside the region hold only the items that a batch leaves unread.
#pragma once

#include "execution/batch_reservation.h"

namespace danbi::runtime {

class Boundary {
public:
    // Under the unit's lock, once all stages have been added.
    void measure(const BatchReservation &batch);

    // Makes the interior save the ends of its buffers, which later calls overwrite.
    void add_copies(const BatchReservation &batch, ScriptRun &interior);

    // Gathers the items around the boundary, and makes its calls with `run`. Returns whether all were made.
    bool make(BatchReservation &batch, ScriptRun &run, Worker &worker);

    // Puts the unread items into their rings. It follows the commits, which free that part of the rings.
    void store_unread(const BatchReservation &batch) const;

private:
    // There is one of these for each of the batch's streams.
    struct Overlap {
        std::uint64_t from, to;         // The boundary's firings read and write these positions.
        std::uint64_t unread;           // The members leave the items from here on to a later batch.
        std::size_t head = 0, tail = 0; // These are the offsets in `saved_` of the interior's two ends.
        std::size_t offset = 0;         // This is the offset in `gathered_` of the position `from`.
    };

    std::span<char> gather(const BatchReservation &batch);
    std::size_t offset_of(const BatchReservation &batch, const BatchReservation::Stream &stream,
                          std::uint64_t position) const;

    std::vector<Overlap> overlaps_;
    Workspace saved_, gathered_;
};

} // namespace danbi::runtime
