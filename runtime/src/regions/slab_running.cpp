// Makes a slab's calls: the body by a script, and then the seam. It needs no lock.
#include "kernels/block_kernel.h"
#include "regions/region.h"
#include "scheduling/worker.h"

#include <algorithm>

namespace danbi::runtime {

void Slab::run(Worker &worker)
{
    if (due_ == Due::body) {
        write_script();
        const auto context_for = [this](std::size_t call) -> BlockContext & {
            return *stages_[called_[call]].context;
        };
        script.perform(inputs, outputs, context_for, worker);
        note_body(script.calls);
    }
    region_.run_.jitter();
    if (region_.committed_.load() != number_)
        return;
    is_whole_ = is_whole_ && !region_.is_broken_;
    if (is_whole_)
        gather_seams();
    for (std::size_t member = 0; is_whole_ && member < stages_.size(); ++member)
        is_whole_ = stages_[member].seam == 0 || make_seam(member, worker);
    due_ = Due::commit;
}

// Its one input is the entry. Its outputs are the edges, and then the streams that go into their rings.
void Slab::write_script()
{
    const std::size_t entry_size = region_.leader().inputs[0].item_size;
    script.clear();
    called_.clear();
    inputs.assign(1, {entry_items_, (entry_to_ - entry_from_) * entry_size});
    outputs.resize(1);

    // Whole pages apart, where no load is mistaken for a recent store's.
    std::size_t stride = 0, edge_bytes = 0;
    for (std::size_t i = 0; i < stretches_.size(); ++i)
        if (const Stretch &stretch = stretches_[i]; !stretch.window)
            stride = std::max(stride, (stretch.end - stretch.body) * region_.streams_[i].port->item_size);
    stride = MirroredMemory::rounded(stride);
    script.scratch_bytes = region_.buffers_ * stride;

    for (std::size_t index = 0; index < stages_.size(); ++index) {
        const Stage &stage = stages_[index];
        const Region::Member &member = region_.members_[index];
        const BlockKernel &kernel = *member.kernel;
        if (stage.seam == stage.firings)
            continue;
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
            const Stretch *read =
                member.sources[i] == Region::entry ? nullptr : &stretches_[member.sources[i]];
            Script::Place window = read ? read->place : Script::Place{Script::Side::input};
            window.offset += (position(index, i, stage.seam) - (read ? read->body : entry_from_)) *
                             kernel.inputs[i].item_size;
            script.windows.push_back(window);
        }
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
            place_body(member.first_stream + i, stride, edge_bytes);
        script.calls.push_back({kernel.index, stage.first + stage.seam, stage.firings - stage.seam});
        called_.push_back(index);
    }
    outputs[0] = {edges_.at_least(edge_bytes), edge_bytes};
}

void Slab::place_body(std::size_t index, std::size_t stride, std::size_t &edge_bytes)
{
    const Region::Stream &stream = region_.streams_[index];
    Stretch &stretch = stretches_[index];
    const std::size_t size = stream.port->item_size;
    const auto save = [&](std::uint64_t from, std::uint64_t to) {
        if (from < to)
            script.copies.push_back(
                {script.calls.size(),
                 {Script::Side::scratch, 0, stretch.place.offset + (from - stretch.body) * size},
                 {Script::Side::output, 0, edge_bytes},
                 (to - from) * size});
        return std::exchange(edge_bytes, edge_bytes + (to - from) * size);
    };
    if (stretch.window) {
        stretch.place = {Script::Side::output, static_cast<std::uint32_t>(outputs.size())};
        outputs.emplace_back(stretch.window + (stretch.body - stretch.start) * size,
                             (stretch.end - stretch.body) * size);
    } else {
        stretch.place = {Script::Side::scratch, 0, stream.buffer * stride};
        stretch.head = save(stretch.body, stretch.seam_to);
        stretch.tail = save(std::max(stretch.unread, stretch.body), stretch.end);
    }
    script.windows.push_back(stretch.place);
}

void Slab::note_body(std::span<const StageCall> made)
{
    for (std::size_t call = 0; call < made.size(); ++call)
        stages_[called_[call]].duration = made[call].duration;
    is_whole_ = made.front().firings > 0;
    due_ = Due::seam;
}

// Around the place for each stream's seam: before it what the ring holds, and after it the head of the body.
void Slab::gather_seams()
{
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < stretches_.size(); ++i) {
        Stretch &stretch = stretches_[i];
        stretch.seam = bytes;
        bytes += whole_lines((stretch.seam_to - stretch.seam_from) * region_.streams_[i].port->item_size);
    }
    char *const seams = seams_.at_least(bytes);
    for (std::size_t i = 0; i < stretches_.size(); ++i) {
        const Stretch &stretch = stretches_[i];
        const OutputPort &port = *region_.streams_[i].port;
        const std::size_t size = port.item_size;
        char *const seam = seams + stretch.seam;
        if (stretch.seam_from < stretch.start)
            std::memcpy(seam, port.ring.readable(stretch.seam_from),
                        (stretch.start - stretch.seam_from) * size);
        if (stretch.body < stretch.seam_to)
            std::memcpy(seam + (stretch.body - stretch.seam_from) * size,
                        stretch.window ? stretch.window + (stretch.body - stretch.start) * size
                                       : edges_.data() + stretch.head,
                        (stretch.seam_to - stretch.body) * size);
    }
}

bool Slab::make_seam(std::size_t index, Worker &worker)
{
    const Region::Member &member = region_.members_[index];
    const BlockKernel &kernel = *member.kernel;
    Stage &stage = stages_[index];
    const auto in_seam = [this](std::size_t stream, std::uint64_t position) {
        const Stretch &stretch = stretches_[stream];
        return seams_.data() + stretch.seam +
               (position - stretch.seam_from) * region_.streams_[stream].port->item_size;
    };
    const auto written = [&](std::size_t output) {
        const std::size_t stream = member.first_stream + output;
        return in_seam(stream, stretches_[stream].start);
    };
    const auto read = [&](std::size_t input) {
        const std::uint64_t start = position(index, input, 0);
        return member.sources[input] == Region::entry
                   ? entry_items_ + (start - entry_from_) * kernel.inputs[input].item_size
                   : in_seam(member.sources[input], start);
    };
    stage.context->set_windows([&, port = std::size_t{0}]() mutable {
        const std::size_t next = port++;
        return next < kernel.inputs.size() ? read(next) : written(next - kernel.inputs.size());
    });
    StageCall call{kernel.index, stage.first, stage.seam};
    if (!call.make(*stage.context, worker))
        return false;
    stage.duration += call.duration;
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
        if (const Stretch &stretch = stretches_[member.first_stream + i]; stretch.window)
            std::memcpy(stretch.window, written(i),
                        (stretch.body - stretch.start) * kernel.outputs[i].item_size);
    return true;
}

} // namespace danbi::runtime
