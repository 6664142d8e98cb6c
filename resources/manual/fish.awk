# Fills in fish.in: one line for each command, argument and flag.

function quoted(text) { return "'" replaced(replaced(text, "\\", "\\\\"), "'", "\\'") "'" }

function action(offered) {
    if (offered ~ /^=/)
        return " -a " quoted(substr(offered, 2))
    if (offered == "graphs")
        return " -k -a '(__fish_complete_suffix .danbi)'"
    return offered == "files" ? " -F" : offered == "folders" ? " -a '(__fish_complete_directories)'" : ""
}

function print_reference() {
    for (i = 0; i <= command_count; ++i) {
        command = commands[i]
        start = "complete -c " program
        if (i > 0)
            print start " -n __fish_use_subcommand -a " command " -d " quoted(summary[command])
        if (command_count)
            start = start " -n " (i ? quoted("__fish_seen_subcommand_from " command) : "__fish_use_subcommand")
        for (row = 1; row <= row_count[command]; ++row) {
            if (!is_flag[command, row]) {
                if (offer[command, row] != "nothing")
                    print start action(offer[command, row])
                continue
            }
            line = replaced(replaced(" " names[command, row], " --", "\t"), " -", " -s ")
            line = replaced(line, "\t", " -l ") " -d " quoted(help[command, row])
            if (value[command, row] != "")
                line = line (offer[command, row] == "files" ? " -r" : " -x") action(offer[command, row])
            print start line
        }
    }
}
