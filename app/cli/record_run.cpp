// danbi record-run: what a program of `danbi run` calls at its end. See app/services/history/recording.h.
#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/services/history/recording.h"

#include <array>

#include <unistd.h>

namespace danbi::cli {

int record_run()
{
    std::string lines;
    std::array<char, 65536> bytes;
    for (ssize_t count = 0; (count = read(STDIN_FILENO, bytes.data(), bytes.size())) > 0;)
        lines.append(bytes.data(), count);
    try {
        history::History history;
        history.on_warning = say_warning;
        history::record(history, lines);
        return success;
    } catch (const std::runtime_error &fault) {
        say_warning(std::string("this run is not recorded: ") + fault.what());
        return bad_input;
    }
}

} // namespace danbi::cli
