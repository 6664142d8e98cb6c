# Fills in a man page: its commands and flags.

function roff(text,    parts, count, i) {
    count = split(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), parts, "`")
    text = "\\&" parts[1]
    for (i = 2; i <= count; ++i)
        text = text (i % 2 ? "\\fR" : "\\fB") parts[i]
    return text
}

function print_rows(command,    row, head) {
    for (row = 1; row <= row_count[command]; ++row) {
        if (command != "" && names[command, row] ~ /--help$/)
            continue
        head = (is_flag[command, row] ? "\\fB" : "\\fI") roff(replaced(names[command, row], " ", ", "))
        print ".TP\n" head (value[command, row] == "" ? "" : " \\fI" roff(value[command, row])) "\\fR"
        print roff(help[command, row])
    }
}

function print_reference() {
    print ".SH OPTIONS"
    print_rows("")
    if (command_count)
        print ".SH COMMANDS"
    for (i = 1; i <= command_count; ++i) {
        print ".SS " roff(program " " commands[i] " " usage[commands[i]])
        print roff(summary[commands[i]]) "."
        print_rows(commands[i])
    }
}
