# Fills in bash.in: what each command takes.

function print_reference() {
    if (command_count)
        print "    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]} place=-1"
    print "    case $command in"
    for (i = 0; i <= command_count; ++i) {
        command = commands[i]
        flags = values = arguments = ""
        for (row = 1; row <= row_count[command]; ++row) {
            if (!is_flag[command, row]) {
                arguments = arguments " '" offer[command, row] "'"
                continue
            }
            flags = flags " " names[command, row]
            if (value[command, row] != "")
                for (n = split(names[command, row], each, " "); n > 0; --n)
                    values = values " [" each[n] "]='" offer[command, row] "'"
        }
        if (i == 0 && command_count) {
            for (n = 1; n <= command_count; ++n)
                arguments = arguments " " commands[n]
            arguments = " '=" arguments "'"
        }
        print "    '" command "')"
        print "        flags='" flags " '\n        values=(" values " )\n        arguments=(" arguments " )"
        if (usage[command] ~ /\.\.\./)
            print "        offer=${arguments[-1]}"
        print "        ;;"
    }
    print "    esac"
}
