#include "host/progress_line.h"

#include "base/descriptor.h"
#include "host/summary.h"

#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

namespace danbi::runtime {

namespace {

bool can_redraw_a_line()
{
    const char *terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) && (!terminal || std::string_view(terminal) != "dumb");
}

// A line that wraps cannot be drawn over.
std::string fitted(std::string text)
{
    winsize size{};
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    std::size_t length = std::min<std::size_t>(text.size(), (known ? size.ws_col : 80) - 1);
    // The cut must not fall inside a UTF-8 character.
    while (length > 0 && static_cast<unsigned char>(text[length]) >> 6 == 2)
        --length;
    text.resize(length);
    return text;
}

} // namespace

ProgressLine::ProgressLine(bool wanted, bool graph_uses_terminal, int job)
    : enabled_(wanted && can_redraw_a_line() && !(graph_uses_terminal && isatty(STDOUT_FILENO))), job_(job)
{}

void ProgressLine::draw(std::string_view program, const Stats &stats, bool paused)
{
    due_at_ = now() + 200 * millisecond;
    // Once a kernel has printed, the terminal is the graph's.
    if (__fbufsize(stdout) > 0 && isatty(STDOUT_FILENO))
        enabled_ = false;
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (!enabled_ || (foreground >= 0 && foreground != job_))
        return;
    drawn_ = true;
    write_all(STDERR_FILENO, "\r" + fitted(progress_text(program, stats, paused)) + "\033[K\r");
}

void ProgressLine::erase()
{
    if (drawn_)
        write_all(STDERR_FILENO, "\033[K");
    drawn_ = false;
}

} // namespace danbi::runtime
