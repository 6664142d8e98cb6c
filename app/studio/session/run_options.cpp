// Turns the options into command-line flags.
#include "app/studio/session/run_options.h"

namespace danbi::studio {

QStringList RunOptions::arguments() const
{
    QStringList flags{"--scheduler", scheduler};
    if (workers > 0)
        flags << "--workers" << QString::number(workers);
    flags << parameter_flags();
    if (strict)
        flags << "--strict";
    if (!memory_limit.isEmpty())
        flags << "--memory-limit" << memory_limit;
    if (!sanitizer.isEmpty())
        flags << "--sanitize" << sanitizer;
    if (debug)
        flags << "--debug" << "--await-debugger";
    if (ranks > 1)
        flags << "--ranks" << QString::number(ranks);
    if (ranks > 1 && !hostfile.isEmpty())
        flags << "--hostfile" << hostfile;
    if (!record_changes.isEmpty())
        flags << "--record-changes" << record_changes;
    if (!replay_changes.isEmpty())
        flags << "--replay-changes" << replay_changes;
    if (!listen.isEmpty())
        flags << "--listen" << listen;
    return flags;
}

QStringList RunOptions::parameter_flags() const
{
    QStringList flags;
    for (auto entry = parameters.begin(); entry != parameters.end(); ++entry)
        flags << "--param" << entry.key() + '=' + entry.value();
    return flags;
}

} // namespace danbi::studio
