# Prints a preprocessed file with questions about layouts. Each question is an error whose message holds
# its number and its answer, so nvcc's front end, gcc and clang all answer the same text.
#
#   listed   the file from classes.awk, with its names demangled
#   legend   a file to write, which gets each question's number, user, place and words
#   wanted   a regular expression for the users whose classes are asked about
#
# If there is nothing to ask, it prints nothing.
BEGIN {
    OFS = "\t"
    size_operator = "(^|[^A-Za-z0-9_])(sizeof|alignof|__alignof__|__builtin_offsetof) *\\("
    of_builtin = "sizeof *\\( *((unsigned|signed|char|short|int|long|float|double|bool|void|u?int[0-9]+_t|size_t)[ *]*)+\\)"
    it = "__cuda_hdrfix_class"
    file = toolkit = ""
    line = asked = 0
}

{ text[NR] = $0 }
/^# [0-9]+ "/ {
    line = $2
    file = substr($0, index($0, "\"") + 1)
    sub(/"[ 0-9]*$/, "", file)
    if (!(file in is_system)) is_system[file] = $0 ~ /" ([12] )?3( 4)?$/
    if (toolkit == "" && file ~ /\/driver_types\.h$/) toolkit = substr(file, 1, length(file) - length("driver_types.h"))
    next
}
{ file_of[NR] = file; line_of[NR] = line++ }

END {
    while ((getline row <listed) > 0) read_row(row)
    ask_of_sizes()
    ask_in_place()
    if (!asked) exit
    print "template <long, long> struct __cuda_hdrfix_fact {};"
    print "template <void (*)()> struct __cuda_hdrfix_call {};"
    print "template <long N, long V> struct __cuda_hdrfix_size { static const unsigned long value = V;"
    print as_member(0, "__cuda_hdrfix_fact<N, V>::answer;") " };"
    for (at = 1; at <= NR; at++) print text[at]
    print "# 1 \"questions\""
    for (at = 1; at <= appended; at++) print "void __cuda_hdrfix_ask_" at "() { " questions[at] " }"
    print "void __cuda_hdrfix_ask_last() { __cuda_hdrfix_fact<0, 1>::answer; }"
}

# A static function that is compiled with each instance of its class. nvcc heeds only the second hint.
function as_member(number, body,    name) {
    name = "__cuda_hdrfix_ask_" number
    return " __attribute__((used)) static void " name "() { " body " } enum { " name "_now = sizeof(::__cuda_hdrfix_call<" name ">) };"
}

function number_for(user, place, words) {
    print ++asked, user, place, words >legend
    return asked
}
function question(words, value) {
    return "::__cuda_hdrfix_fact<" number_for(user, place, words) ", (long)(" value ")>::answer;"
}

# A class is asked about by its name, at the file's end. One that has no name there, such as a local
# class or a template of a lambda, is asked from a member function that is put into its definition.
function read_row(row,    field, name, at) {
    split(row, field, "\t")
    if (field[1] == "code") {
        for (at = field[3] + 0; at <= field[4] + 0; at++) is_device[field[2], at] = 1
        return
    }
    name = field[4]
    gsub(/\(anonymous namespace\)::|_INTERNAL_[A-Za-z0-9_]*::|\[abi:[^]]*\]/, "", name)
    if (field[1] == "class") start_class(field[2], field[3], name, field[5], field[6])
    else if (is_wanted) ask_of_part(field[1], field[2] SUBSEP field[3], name)
}

function start_class(in_file, at_line, name, used_by, scope,    other) {
    user = used_by
    place = in_file ":" at_line
    label = "`" name "`"
    is_local = name ~ /[{]|\)( const)?::/
    # In `main` and in a C function, a local class's name does not show that.
    if (!is_local && scope == "local") local_names[name] = 1
    for (other in local_names) if (index(name, other)) is_local = 1
    type = is_local ? own_name(name) : name
    inside = ""
    # NVIDIA's C types are left out, and so are lambdas and unnamed classes, which their holders cover.
    # Between two standard libraries, only the classes that a program can name must agree.
    is_wanted = user ~ wanted && (toolkit == "" || in_file !~ /\.h(pp)?$/ || !is_in(toolkit, in_file)) &&
        name !~ /[}]$/ && (user == "device" || name !~ /^(std::_|__gnu_cxx::)/ || name ~ /^std::__cxx11::[a-z]/)
    if (is_wanted && !is_local) ask_of_whole()
}
function own_name(name) {
    while (gsub(/<[^<>]*>/, "", name));
    sub(/.*:/, "", name)
    return name
}
function is_in(folder, path) { return index(path, folder) == 1 && !index(substr(path, length(folder) + 1), "/") }

# After an error, gcc may take an unknown type for `int`.
function ask_of_whole(    is_class) {
    is_class = "(__is_class(" it ") || __is_union(" it "))"
    ask("the size of " label, is_class " ? sizeof(" it ") : -1", "")
    ask("the alignment of " label, is_class " ? __alignof__(" it ") : -1", "")
}

function ask_of_part(kind, at, name,    object) {
    if (is_local && inside == "" && kind ~ /^(member|bits)$/ && name !~ /^__.*_./) {
        inside = insertion(at, name)
        ask_of_whole()
    }
    if (kind == "member") {
        ask("the offset of `" name "` in " label, "__builtin_offsetof(" it ", " name ")", "")
    } else if (kind == "bits") {
        # A bit-field has no address, so an empty array marks where it starts.
        if (!((at, name) in is_marked)) added[insertion(at, name)] = added[insertion(at, name)] " char __cuda_hdrfix_at_" name "[0];"
        is_marked[at, name] = 1
        ask("the offset of `" name "` in " label, "__builtin_offsetof(" it ", __cuda_hdrfix_at_" name ")", "")
    } else if (!is_local) {
        # Only as an array's length is this a constant for all three.
        object = "__cuda_hdrfix_object_" asked
        ask("the offset of base `" name "` in " label, "sizeof gap - 1",
            "extern " it " " object "; static char gap[(char *)(" name " *)&" object " - (char *)&" object " + 1]; ")
    }
}

function ask(words, value, setup) {
    if (is_local) {
        if (inside != "") added[inside] = added[inside] as_member(asked + 1, "typedef " type " " it "; " question(words, value))
        return
    }
    questions[++appended] = "typedef " type " " it "; " setup question(words, value)
    # A function or a variable may hide the name, as with `struct stat`.
    if (type !~ /</) questions[++appended] = "typedef struct " type " " it "; " setup question(words, value)
}

# The key in `added` for what is to stand before the declaration of that member.
function insertion(at, name) {
    if (!((at, name) in added)) { added[at, name] = ""; members_on[at] = members_on[at] " " name }
    return at SUBSEP name
}

function ask_in_place(    at, names, count) {
    for (at = 1; at <= NR; at++) {
        if (!(at in file_of) || !((file_of[at], line_of[at]) in members_on)) continue
        for (count = split(members_on[file_of[at], line_of[at]], names, " "); count; count--)
            insert_before(at, names[count], added[file_of[at], line_of[at], names[count]])
    }
}

function insert_before(at, name, words,    start, rest) {
    if (!match(text[at], "[A-Za-z0-9_>*&][ *&]+" name " *[;:={,[]")) return
    start = substr(text[at], 1, RSTART)
    while (at > 1 && !match(start, /.*([;{}]|(public|protected|private) *:)/)) start = --at in file_of ? text[at] : ""
    rest = substr(text[at], RLENGTH + 1)
    text[at] = substr(text[at], 1, RLENGTH) words " " rest
}

# The front end has turned `sizeof` and its like into numbers, which show no class. So these are asked
# where they stand: in device code, and in the program's constants that device code names.
function ask_of_sizes(    at, is_used, words, count, rest, first) {
    for (at = NR; at; at--) {
        if (!(at in file_of) || toolkit != "" && index(file_of[at], toolkit) == 1) continue
        is_used = (file_of[at], line_of[at]) in is_device
        if (!is_used && (is_system[file_of[at]] || text[at] !~ /const|enum/ || !defines_named(text[at]))) continue
        for (last = at; last < NR && last < at + 20 && text[last] !~ /[;}] *$/; last++);
        for (first = at; first <= last; first++) is_sized[first] = 1
        for (first = at; first <= last; first++)
            for (count = split(text[first], words, /[^A-Za-z0-9_]+/); count; count--) is_named[words[count]] = 1
    }
    for (at = 1; at <= NR; at++) {
        if (!(at in file_of) || !open && !(at in is_sized && text[at] ~ size_operator)) continue
        rest = text[at]
        gsub(of_builtin, "", rest)
        if (open || rest ~ size_operator) text[at] = with_sizes_told(text[at], file_of[at] ":" line_of[at])
    }
}

function defines_named(source,    name) {
    while (match(source, /[A-Za-z_][A-Za-z0-9_]* *(=[^=]|=$|\{|\(\))/)) {
        name = substr(source, RSTART, RLENGTH)
        source = substr(source, RSTART + RLENGTH)
        sub(/[^A-Za-z0-9_].*/, "", name)
        if (name in is_named && name !~ /^(const|noexcept|enum|operator|else)$/) return 1
    }
    return 0
}

function with_sizes_told(source, where,    told, token, count) {
    while (match(source, open ? "[()]" : size_operator)) {
        token = substr(source, RSTART, RLENGTH)
        told = told substr(source, 1, RSTART - 1)
        source = substr(source, RSTART + RLENGTH)
        if (open) {
            open += token == "(" ? 1 : -1
            told = told token (open ? "" : ">::value")
        } else {
            match(token, /[a-z_]+/)
            open = number_for("device", where, "`" substr(token, RSTART, RLENGTH) "` number " ++count " on this line")
            told = told substr(token, 1, RSTART - 1) " ::__cuda_hdrfix_size<" open ", " substr(token, RSTART)
            open = 1
        }
    }
    return told source
}
