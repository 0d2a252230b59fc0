# Prints a preprocessed file with questions about layouts. Each question is an error whose message holds
# its number and its answer, so nvcc's front end, gcc and clang all answer the same text.
#
#   source   the preprocessed file
#   listed   the file from classes.awk, with its names demangled
#   legend   a file to write, which gets each question's number, place and words
#   probes   a file to write, which gets kernels that put some of the questions to the code generator
#   wanted   a regular expression for the users whose classes are asked about
#
# If there is nothing to ask, it prints nothing. It exits with 3 if it asks only about plain C structs.
BEGIN {
    OFS = "\t"
    size_operator = "(^|[^A-Za-z0-9_])(sizeof|alignof|__alignof__|__builtin_offsetof) *\\("
    of_builtin = "sizeof *\\( *((unsigned|signed|char|short|int|long|float|double|bool|void|u?int[0-9]+_t|size_t)[ *]*)+\\)"
    it = "__cuda_hdrfix_class"
    toolkit = ""
    asked = kept = appended = 0
    is_plain = 1

    while ((getline row <listed) > 0) { split(rows[++row_count] = row, field, "\t"); is_listed[field[2]] = 1 }
    if (row_count) keep_lines()
    for (at = 1; at <= row_count; at++) read_row(rows[at])
    ask_of_sizes()
    if (!asked) exit
    look_at_definitions()
    print_source()
    exit is_plain ? 3 : 0
}

# Those of the program's own files, and of other files that have device code or a class.
function keep_lines(    row, number, file, line, is_kept) {
    for (number = 1; (getline row <source) > 0; number++) {
        if (row ~ /^# [0-9]+ "/) {
            line = substr(row, 3) + 0
            file = substr(row, index(row, "\"") + 1)
            sub(/"[ 0-9]*$/, "", file)
            if (toolkit == "" && file ~ /\/cuda_runtime_api\.h$/) toolkit = substr(file, 1, length(file) - length("cuda_runtime_api.h"))
            if (!(file in is_system)) is_system[file] = row ~ /" ([12] )?3( 4)?$/ || is_toolkits(file)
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

function print_source(    row, number) {
    print "template <long, long> struct __cuda_hdrfix_fact {};"
    print "template <void (*)()> struct __cuda_hdrfix_call {};"
    print "template <long N, long V> struct __cuda_hdrfix_size { static const unsigned long value = V;"
    print as_member(0, "__cuda_hdrfix_fact<N, V>::answer;") " };"
    for (number = 1; (getline row <source) > 0; number++) print number in kept_as ? text[kept_as[number]] : row
    print "# 1 \"questions\""
    for (number = 1; number <= appended; number++) print "void __cuda_hdrfix_ask_" number "() { " questions[number] " }"
    print "void __cuda_hdrfix_ask_last() { __cuda_hdrfix_fact<0, 1>::answer; }"
}

# A static function that is compiled with each instance of its class. nvcc heeds only the second hint.
function as_member(number, body,    name) {
    name = "__cuda_hdrfix_ask_" number
    return " __attribute__((used)) static void " name "() { " body " } enum { " name "_now = sizeof(::__cuda_hdrfix_call<" name ">) };"
}

function number_for(place, words) {
    print ++asked, place, words >legend
    return asked
}
function question(words, value) {
    return "::__cuda_hdrfix_fact<" number_for(place, words) ", (long)(" value ")>::answer;"
}

# A class is asked about by its name, at the file's end. One that has no name there, such as a local
# class or a template of a lambda, is asked from a member function that is put into its definition.
function read_row(row,    field, name, at) {
    split(row, field, "\t")
    if (field[1] == "packed") { is_plain = 0; return }
    if (field[1] == "code") {
        for (at = field[3] + 0; at <= field[4] + 0; at++) is_device[field[2], at] = 1
        return
    }
    name = field[4]
    gsub(/\(anonymous namespace\)::|_INTERNAL_[A-Za-z0-9_]*::|\[abi:[^]]*\]/, "", name)
    if (field[1] == "class") start_class(field[2], field[3], name, field[5], field[6])
    else if (is_wanted) ask_of_part(field[1], field[2] SUBSEP field[3], name)
}

function start_class(in_file, at_line, name, user, traits,    other) {
    place = in_file ":" at_line
    label = "`" name "`"
    is_local = name ~ /[{]|\)( const)?::/
    # In `main` and in a C function, a local class's name does not show that.
    if (!is_local && traits ~ /local/) local_names[name] = 1
    for (other in local_names) if (index(name, other)) is_local = 1
    type = is_local ? own_name(name) : name
    simple_name = own_name(name)
    is_probed = traits ~ /filled/
    inside = ""
    is_first_part = 1
    # NVIDIA's C types are left out, and so are lambdas and unnamed classes, which their holders cover.
    # Between two standard libraries, only the classes that a program can name must agree.
    is_wanted = user ~ wanted && !(is_toolkits(in_file) && substr(in_file, length(toolkit) + 1) ~ /^[a-z0-9_]*(types|fp[0-9]+|bf16)\.h/) &&
        name !~ /[}]$/ && (user == "device" || name !~ /^(std::_|__gnu_cxx::)/ || name ~ /^std::__cxx11::[a-z]/)
    if (is_wanted && !is_local) ask_of_whole()
    if (is_wanted && is_local && is_probed) print "unnamed", place ": error: " label " may be laid out wrongly, and has no name to check it by" >probes
}
function own_name(name) {
    while (gsub(/<[^<>]*>/, "", name));
    sub(/.*:/, "", name)
    return name
}

# After an error, gcc may take an unknown type for `int`.
function ask_of_whole(    is_class) {
    is_class = "(__is_class(" it ") || __is_union(" it "))"
    ask("the size of " label, is_class " ? sizeof(" it ") : -1", "", "p + 1")
    ask("the alignment of " label, is_class " ? __alignof__(" it ") : -1", "", "")
}

function ask_of_part(kind, at, name,    object) {
    if (kind != "member") is_plain = 0
    if (is_first_part) { classes_on[at] = classes_on[at] " " simple_name; unseen_heads++ }
    is_first_part = 0
    if (is_local && inside == "" && kind ~ /^(member|bits)$/ && name !~ /^__.*_./) {
        inside = insertion(at, name)
        ask_of_whole()
    }
    if (kind == "member") {
        ask("the offset of `" name "` in " label, "__builtin_offsetof(" it ", " name ")", "", "&p->" name)
    } else if (kind == "bits") {
        # A bit-field has no address, so an empty array marks where it starts.
        if (!((at, name) in is_marked)) added[insertion(at, name)] = added[insertion(at, name)] " char __cuda_hdrfix_at_" name "[0];"
        is_marked[at, name] = 1
        ask("the offset of `" name "` in " label, "__builtin_offsetof(" it ", __cuda_hdrfix_at_" name ")", "", "")
    } else if (!is_local) {
        # Only as an array's length is this a constant for all three.
        object = "__cuda_hdrfix_object_" asked
        ask("the offset of base `" name "` in " label, "sizeof gap - 1",
            "extern " it " " object "; static char gap[(char *)(" name " *)&" object " - (char *)&" object " + 1]; ", "(" name " *)p")
    }
}

# `setup` declares what `value` needs. `address` is as far from a pointer `p` to the class as `value` says.
function ask(words, value, setup, address) {
    if (!is_local) {
        ask_at_end(type, words, value, setup, address)
        # A function or a variable may hide the name, as with `struct stat`.
        if (type !~ /</) ask_at_end("struct " type, words, value, setup, address)
    } else if (inside != "") {
        added[inside] = added[inside] as_member(asked + 1, "typedef " type " " it "; " question(words, value))
    }
}

function ask_at_end(spelling, words, value, setup, address) {
    questions[++appended] = "typedef " spelling " " it "; " setup question(words, value)
    if (is_probed && address != "")
        print asked, "__attribute__((global)) void __cuda_hdrfix_probe_" asked "(" spelling " *p) { __asm__ volatile(\"// probe " asked \
            " %0\" : : \"l\"((char *)(" address ") - (char *)p)); }" >probes
}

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

# The front end has turned `sizeof` and its like into numbers, which show no class. So these are asked
# where they stand: in device code, and in the program's constants that device code names.
function ask_of_sizes(    at, is_used, words, count, rest, first, last) {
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
            number = number_for(where, "`" substr(token, RSTART, RLENGTH) "` number " ++count " on this line")
            told = told substr(token, 1, RSTART - 1) " ::__cuda_hdrfix_size<" number ", " substr(token, RSTART)
            open = 1
            is_plain = 0
        }
    }
    return told rest
}
