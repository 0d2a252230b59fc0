# For questions.awk: reads the preprocessed file, and puts questions into the definitions of its classes.
# The lines that it keeps are in `text`, with their places in `file_of` and `line_of`.

# Keeps the lines of the program's own files, which PyTorch's are not, and of others that have device code or a class.
function keep_lines(    row, number, file, line, is_kept) {
    for (number = 1; (getline row <source) > 0; number++) {
        if (row ~ /^# [0-9]+ "/) {
            line = substr(row, 3) + 0
            file = substr(row, index(row, "\"") + 1)
            sub(/"[ 0-9]*$/, "", file)
            if (toolkit == "" && file ~ /\/cuda_runtime_api\.h$/) toolkit = substr(file, 1, length(file) - length("cuda_runtime_api.h"))
            if (!(file in is_system)) is_system[file] = row ~ /" ([12] )?3( 4)?$|torch\/include\// || is_toolkits(file)
            is_kept = file in is_listed || !is_system[file]
        } else if (is_kept) {
            text[kept_as[number] = ++kept] = row
            file_of[kept] = file
            line_of[kept] = line++
            if (row ~ /no_unique_address/) may_overlap[file] = 1
        }
    }
    close(source)
}
function is_toolkits(file) { return toolkit != "" && index(file, toolkit) == 1 }

# The key in `added` for what is to stand before the declaration of that member.
function insertion(at, name) {
    if (!((at, name) in added)) { added[at, name] = ""; members_on[at] = members_on[at] " " name }
    return at SUBSEP name
}

function look_at_definitions(    at, where, names, count) {
    for (at = 1; at <= kept; at++) {
        where = file_of[at] SUBSEP line_of[at]
        if (is_plain && where in classes_on && (at == kept || line_of[at + 1] != line_of[at])) {
            for (count = split(classes_on[where], names, " "); count; count--) unseen_heads -= has_plain_head(at, names[count])
            delete classes_on[where]
        }
        if (where in members_on)
            for (count = split(members_on[where], names, " "); count; count--) insert_before(at, names[count], added[where, names[count]])
    }
    if (unseen_heads) is_plain = 0
}

# The C code does not show an empty base or an empty member, so the class's own text must.
function has_plain_head(at, name,    head, start) {
    start = "(struct|class|union).*[^A-Za-z0-9_]" name "([^A-Za-z0-9_;][^;]*)?[{]|typedef +(struct|union) *[{][^{}]*([}] *" name "|$)"
    for (head = text[at]; head !~ start; head = text[at] " " head)
        if (--at < 1 || file_of[at] != file_of[at + 1] || length(head) > 4000) return 0
    return !(file_of[at] in may_overlap) && head !~ "[^A-Za-z0-9_]" name "( *<[^;{]*>)?( +final)? *:[^:]"
}

function insert_before(at, name, words,    start, rest) {
    if (!match(text[at], "[A-Za-z0-9_>*&][ *&]+" name " *[;:={,[]")) return
    start = substr(text[at], 1, RSTART)
    while (at > 1 && !match(start, /.*([;{}]|(public|protected|private) *:)/)) start = text[--at]
    rest = substr(text[at], RLENGTH + 1)
    text[at] = substr(text[at], 1, RLENGTH) words " " rest
}
