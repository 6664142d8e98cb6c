# Reads the rows of table.awk, and then copies a template. A second script gives print_reference, which takes
# the place of the line @REFERENCE@. commands[0] is "", the program itself.

# What may stand for a value of this name: "graphs", "files", "folders", "nothing", or "=" and the choices.
function candidates(name, meaning) {
    if (name ~ /\|/ || meaning ~ /^[a-z]+(, [a-z]+)+ or [a-z]+$/) {
        name = name ~ /\|/ ? name : meaning
        gsub(/\||, | or /, " ", name)
        return "=" name
    }
    return name == "GRAPH" ? "graphs" : name == "DIR" ? "folders" : name ~ /^(FILE|SOCKET)$/ ? "files" : "nothing"
}

function replaced(text, old, new,    result, at) {
    for (result = ""; (at = index(text, old)) > 0; text = substr(text, at + length(old)))
        result = result substr(text, 1, at - 1) new
    return result text
}

NR == FNR {
    if ($2 == "usage") {
        usage[$1] = $4
    } else if ($2 == "command") {
        commands[++command_count] = $3
        summary[$3] = $5
    } else {
        row = ++row_count[$1]
        is_flag[$1, row] = $2 == "flag"
        names[$1, row] = $3
        value[$1, row] = $4
        help[$1, row] = $5
        offer[$1, row] = $2 == "flag" ? candidates($4, "") : candidates($3, $5)
    }
    next
}

$0 == "@REFERENCE@" {
    print_reference()
    next
}

{ print replaced(replaced($0, "@VERSION@", version), "@PROGRAM@", program) }
