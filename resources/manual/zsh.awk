# Fills in zsh.in: one call of _arguments for each command.

function quoted(text) { return "'" replaced(text, "'", "'\\''") "'" }

function escaped(text) { return replaced(replaced(replaced(text, ":", "\\:"), "[", "\\["), "]", "\\]") }

function action(offered) {
    if (offered ~ /^=/)
        return "(" substr(offered, 2) ")"
    if (offered == "graphs")
        return "_files -g \"*.danbi(-.)\""
    return offered == "files" ? "_files" : offered == "folders" ? "_files -/" : " "
}

function print_arguments(command,    row, n, each, spec, last) {
    printf "    _arguments"
    for (row = 1; row <= row_count[command]; ++row)
        if (!is_flag[command, row])
            last = row
    for (row = 1; row <= row_count[command]; ++row) {
        if (!is_flag[command, row]) {
            spec = row == last && usage[command] ~ /\.\.\./ ? "*" : ""
            printf " \\\n        %s", quoted(spec ":" escaped(help[command, row]) ":" action(offer[command, row]))
            continue
        }
        for (n = split(names[command, row], each, " "); n > 0; --n) {
            spec = "[" escaped(help[command, row]) "]"
            if (value[command, row] != "")
                spec = (each[n] ~ /^--/ ? "=" : "") spec ":" escaped(value[command, row]) ":" action(offer[command, row])
            printf " \\\n        %s", quoted("*" each[n] spec)
        }
    }
}

function print_reference() {
    if (command_count) {
        print "local -a subcommands=("
        for (i = 1; i <= command_count; ++i)
            print "    " quoted(commands[i] ":" summary[commands[i]])
        print ")\nif ((CURRENT > 2)); then\n    shift words\n    ((--CURRENT))\n    case $words[1] in"
        for (i = 1; i <= command_count; ++i) {
            print "    " commands[i] ")"
            print_arguments(commands[i])
            print "\n    ;;"
        }
        print "    esac\n    return\nfi"
    }
    print_arguments("")
    print command_count ? " \\\n        ':command:{_describe command subcommands}'" : ""
}
