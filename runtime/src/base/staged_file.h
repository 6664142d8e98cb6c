// Opens a file for writing so that what it held survives a failure, a crash or a kill.
//
// A regular file that exists is left alone: the bytes go to NAME.partial, and replace it on commit(). A new
// file, a FIFO, a device or an inherited descriptor is written in place.
#pragma once

#include "base/descriptor.h"

#include <cstdint>
#include <string>

namespace danbi::runtime {

class FileGuard;

class StagedFile {
public:
    // "-" is standard output. The partial file takes no name that `guard` knows. Throws std::system_error.
    StagedFile(const std::string &path, const FileGuard &guard);
    ~StagedFile() { discard(); } // This discards a file that was neither committed nor kept.

    // Gives up the open descriptor, which its new owner closes before one of the three calls below.
    int take_descriptor() { return descriptor_.release(); }

    // Drops whatever was written past this size, if the file is one that was made here.
    void cut(std::uint64_t size) const;

    // Replaces the old file, and keeps its mode, owner, attributes and links. Throws std::system_error, and
    // then keeps the partial file.
    void commit();

    // Leaves the old file as it is, and the partial one for its user to find.
    void keep_partial();

    // Removes the partial file, or the new one.
    void discard();

    // The path is empty if the file is written in place, or was discarded.
    const std::string &partial_path() const { return partial_; }

private:
    void open_partial(const std::string &folder, const std::string &name, const FileGuard &guard);
    void replace_target() const;
    bool is_ours(const std::string &path) const;

    std::string target_, partial_;
    Descriptor descriptor_;
    std::uint64_t inode_ = 0; // This identifies the file that was created, if one was.
    bool is_settled_ = false;
};

} // namespace danbi::runtime
