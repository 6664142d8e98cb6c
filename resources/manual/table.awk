# Turns a --help of CLI11 or Qt into rows of COMMAND, KIND, NAMES, VALUE and HELP, between tabs.
# KIND is usage, command, argument or flag.

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

function flush(    words, count, i, names, value) {
    if (left == "")
        return
    sub(/ (Excludes|Needs):.*/, "", left)
    gsub(/ REQUIRED|[<>]/, "", left)
    gsub(/, +-/, ",-", left)
    count = split(left, words, " ")
    names = words[1]
    value = count > 1 && words[2] != "..." ? words[2] : ""
    gsub(/,/, " ", names)
    print command, kind, names, value, help
    left = ""
}

{ lines[NR] = $0 }
/--help / && !column { column = match($0, /[A-Z]/) }

END {
    OFS = "\t"
    for (n = 1; n <= NR; ++n) {
        line = lines[n]
        heading = tolower(line)
        if (line ~ /^ +[^ ]/ && kind != "") {
            if (trim(substr(line, 1, column - 1)) == "") {
                help = trim(help " " trim(line))
                continue
            }
            flush()
            has_help = substr(line, column - 1, 1) == " "
            left = trim(has_help ? substr(line, 1, column - 1) : line)
            help = has_help ? trim(substr(line, column)) : ""
            continue
        }
        flush()
        if (match(heading, /\[options\]/))
            print command, "usage", "", trim(substr(line, RSTART + RLENGTH)), ""
        else if (heading ~ /^[a-z]+:$/)
            kind = heading == "options:" ? "flag" : heading == "subcommands:" ? "command" : "argument"
    }
    flush()
}
