// What one check leaves for the next, so that an edit costs nothing for the files and arrays it left alone.
#pragma once

#include "graphs/file/file_stamp.h"
#include "graphs/file/reader.h"

#include <map>

namespace danbi::graphs {

struct CheckCache {
    // Read again if the file has changed. Null if it is no regular file.
    std::shared_ptr<const ReadResult> load(const std::string &path);

    // graphs::items_fault, remembered for long arrays.
    std::string items_fault(const Value &items, const std::string &type, const std::vector<Record> &records);

    // Forgets what no check has asked for since the last sweep.
    void sweep();

private:
    struct File {
        FileStamp stamp;
        std::shared_ptr<const ReadResult> read;
        bool is_used = true;
    };
    struct Verdict {
        Value items; // keeps the address from being used again
        std::vector<Record> records;
        std::string fault;
        bool is_used = true;
    };

    std::map<std::string, File> files_;
    std::map<std::pair<const Value *, std::string>, Verdict> verdicts_;
};

} // namespace danbi::graphs
