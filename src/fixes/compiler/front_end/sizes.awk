# For questions.awk. The front end has turned `sizeof` and its like into numbers, which show no class. So
# these are asked where they stand: in device code, and in the program's constants that device code names.

# It starts from the end, because a constant is defined before its uses.
function ask_of_sizes(    at, is_used, rest, first, last) {
    size_operator = "(^|[^A-Za-z0-9_])(sizeof|alignof|__alignof__|__builtin_offsetof) *\\("
    builtin_types = "unsigned|signed|char|short|int|long|float|double|bool|void|u?int[0-9]+_t|size_t"
    of_builtin = "sizeof *\\( *((" builtin_types ")[ *]*)+\\)"
    for (at = kept; at; at--) {
        if (is_toolkits(file_of[at])) continue
        is_used = (file_of[at], line_of[at]) in is_device
        if (!is_used && (is_system[file_of[at]] || !defines_named(at))) continue
        for (last = at; last < kept && last < at + 20 && text[last] !~ /[;}] *$/; last++);
        for (first = at; first <= last; first++) { is_sized[first] = 1; add_words(text[first], is_named) }
    }
    for (at = 1; at <= kept; at++) {
        if (!open && !(at in is_sized && text[at] ~ size_operator)) continue
        rest = text[at]
        gsub(of_builtin, "", rest)
        if (!open && rest !~ size_operator) continue
        if (is_plain && !measures_compared_classes(at, rest)) is_plain = 0
        text[at] = with_sizes_told(text[at], file_of[at] ":" line_of[at])
    }
}

function add_words(rest, set,    words, count) {
    for (count = split(rest, words, /[^A-Za-z0-9_]+/); count; count--) set[words[count]] = 1
}

# Of a function's demangled name, without the types of its enumerators.
function note_arguments(name) {
    gsub(/\([A-Za-z0-9_:]*\)-?[0-9]/, "0", name)
    if (match(name, /<.*>/)) add_words(substr(name, RSTART, RLENGTH), is_argument)
}

# Whether each `sizeof` here can only be of a built-in type or of a listed class, and so brings in nothing new.
function measures_compared_classes(at, rest,    name, word) {
    while (match(rest, /sizeof *\( *[A-Za-z0-9_:]+ *\)/)) {
        name = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, 1, RSTART - 1) substr(rest, RSTART + RLENGTH)
        gsub(/^sizeof|[( )]/, "", name)
        if (is_template_parameter(at, name)) {
            for (word in is_argument) if (!(word in is_compared) && word !~ "^(" builtin_types "|true|false|const|[0-9].*)?$") return 0
        } else {
            sub(/.*::/, "", name)
            if (!(name in is_compared)) return 0
        }
    }
    return rest !~ size_operator
}

# Of a template around this line of device code. A constexpr function may have instances that left no code.
function is_template_parameter(at, name,    first, row, depth, is_head) {
    if (!((file_of[at], line_of[at]) in is_device)) return 0
    for (first = at - 2000; at > 0 && at > first; at--) {
        if ((row = text[at]) ~ /[;}] *$/) is_head = 0
        depth += gsub(/[}]/, "", row) - gsub(/[{]/, "", row)
        if (depth < 0) { depth = 0; is_head = 1 }
        if (is_head && row ~ /const(expr|eval)/ && row !~ /if +constexpr/) return 0
        if (is_head && row ~ "(typename|class) +" name " *[,>=]") return 1
    }
    return 0
}

# Only a constexpr function can be a constant.
function defines_named(at,    rest, name) {
    rest = text[at]
    if (rest !~ /(^|[^A-Za-z0-9_])(const|constexpr|consteval|enum)([^A-Za-z0-9_]|$)/) return 0
    if ((text[at - 1] " " rest) !~ /const(expr|eval)[^;]*\(/) gsub(/\(\)/, "(void)", rest)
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
        }
    }
    return told rest
}
