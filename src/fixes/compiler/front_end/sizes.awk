# For questions.awk. The front end has turned `sizeof` and its like into numbers, which show no class. So
# these are asked where they stand: in device code, and in the program's constants that device code names.

# It starts from the end, because a constant is defined before its uses.
function ask_of_sizes(    at, is_used, words, count, rest, first, last) {
    size_operator = "(^|[^A-Za-z0-9_])(sizeof|alignof|__alignof__|__builtin_offsetof) *\\("
    of_builtin = "sizeof *\\( *((unsigned|signed|char|short|int|long|float|double|bool|void|u?int[0-9]+_t|size_t)[ *]*)+\\)"
    for (at = kept; at; at--) {
        if (is_toolkits(file_of[at])) continue
        is_used = (file_of[at], line_of[at]) in is_device
        if (!is_used && (is_system[file_of[at]] || text[at] !~ /const|enum/ || !defines_named(text[at]))) continue
        for (last = at; last < kept && last < at + 20 && text[last] !~ /[;}] *$/; last++);
        for (first = at; first <= last; first++) is_sized[first] = 1
        for (first = at; first <= last; first++)
            for (count = split(text[first], words, /[^A-Za-z0-9_]+/); count; count--) is_named[words[count]] = 1
    }
    for (at = 1; at <= kept; at++) {
        if (!open && !(at in is_sized && text[at] ~ size_operator)) continue
        rest = text[at]
        gsub(of_builtin, "", rest)
        if (open || rest ~ size_operator) text[at] = with_sizes_told(text[at], file_of[at] ":" line_of[at])
    }
}

function defines_named(rest,    name) {
    while (match(rest, /[A-Za-z_][A-Za-z0-9_]* *(=[^=]|=$|\{|\(\))/)) {
        name = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, RSTART + RLENGTH)
        sub(/[^A-Za-z0-9_].*/, "", name)
        if (name in is_named && name !~ /^(const|noexcept|enum|operator|else)$/) return 1
    }
    return 0
}

function with_sizes_told(rest, where,    told, token, count, number) {
    while (match(rest, open ? "[()]" : size_operator)) {
        token = substr(rest, RSTART, RLENGTH)
        told = told substr(rest, 1, RSTART - 1)
        rest = substr(rest, RSTART + RLENGTH)
        if (open) {
            open += token == "(" ? 1 : -1
            told = told token (open ? "" : ">::value")
        } else {
            match(token, /[a-z_]+/)
            number = number_for(where, "`" substr(token, RSTART, RLENGTH) "` number " ++count " on this line", "")
            told = told substr(token, 1, RSTART - 1) " ::__cuda_hdrfix_size<" number ", " substr(token, RSTART)
            open = 1
            is_plain = 0
        }
    }
    return told rest
}
