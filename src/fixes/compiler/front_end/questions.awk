# Prints a preprocessed file with questions about layouts. Each question is an error whose message holds
# its number and its answer, so nvcc's front end, gcc and clang all answer the same text.
#
#   source   the preprocessed file
#   listed   the file from classes.awk, with its names demangled
#   legend   a file to write, which gets each question's number, place, words and class,
#            and a row `holds` for each class within another
#   probes   a file to write, which gets kernels that put some of the questions to the code generator
#   wanted   a regular expression for the users whose classes are asked about
#
# If there is nothing to ask, it prints nothing. It exits with 3 if it asks only about plain C structs.
BEGIN {
    OFS = "\t"
    it = "__cuda_hdrfix_class"
    toolkit = ""
    asked = kept = appended = 0
    is_plain = 1

    read_list()
    ask_of_sizes()
    if (!asked) exit
    look_at_definitions()
    print_source()
    exit is_plain ? 3 : 0
}

function read_list(    row, rows, count, field, at) {
    while ((getline row <listed) > 0) {
        split(rows[++count] = row, field, "\t")
        is_listed[field[2]] = 1
    }
    if (count) keep_lines()
    for (at = 1; at <= count; at++) read_row(rows[at])
}

function print_source(    row, number) {
    print "template <long, long> struct __cuda_hdrfix_fact {};"
    print "template <void (*)()> struct __cuda_hdrfix_call {};"
    print "template <long N, long V> struct __cuda_hdrfix_size { static const unsigned long value = V;"
    print as_member(0, "__cuda_hdrfix_fact<N, V>::answer;") " };"
    for (number = 1; (getline row <source) > 0; number++) print with_plain_lambdas(number in kept_as ? text[kept_as[number]] : row)
    print "# 1 \"questions\""
    for (number = 1; number <= appended; number++) print "void __cuda_hdrfix_ask_" number "() { " questions[number] " }"
    print "void __cuda_hdrfix_ask_last() { __cuda_hdrfix_fact<0, 1>::answer; }"
}

# nvcc adds a pointer to a lambda that is for both sides, in the host's code too. The host compiler alone
# does not, so both are asked about a lambda for the GPU. A marker may stand between it and its attributes.
function with_plain_lambdas(row,    start, both) {
    if (row ~ /^# [0-9]/) return row
    if (index(row, "__attribute__((host))")) {
        start = before ~ /[^]]\] *$/ ? "[]" : "  "
        both = "__attribute__\\(\\((host|device)\\)\\) *__attribute__\\(\\((host|device)\\)\\)"
        for (row = start row; match(row, "[^]]\\] *" both); )
            row = substr(row, 1, RSTART + 1) " __attribute__((device))" substr(row, RSTART + RLENGTH)
        row = substr(row, 3)
    }
    return before = row
}

# A static function that is compiled with each instance of its class. nvcc heeds only the second hint.
function as_member(number, body,    name) {
    name = "__cuda_hdrfix_ask_" number
    return " __attribute__((used)) static void " name "() { " body " } enum { " name "_now = sizeof(::__cuda_hdrfix_call<" name ">) };"
}

function number_for(where, words, class) {
    print ++asked, where, words, class >legend
    return asked
}
function question(words, value) {
    return "::__cuda_hdrfix_fact<" number_for(place, words, label) ", (long)(" value ")>::answer;"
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
    if (field[1] == "instance") { if (!is_toolkits(field[2])) note_arguments(field[4]); return }
    name = field[4]
    gsub(/\(anonymous namespace\)::|_INTERNAL_[A-Za-z0-9_]*::|\[abi:[^]]*\]/, "", name)
    if (field[1] == "class") start_class(field[2], field[3], name, field[5], field[6])
    else if (field[1] == "holds") print "holds", label, "`" name "`" >legend
    else if (is_wanted) ask_of_part(field[1], field[2] SUBSEP field[3], name)
}

function start_class(in_file, at_line, name, user, traits,    other) {
    place = in_file ":" at_line
    label = "`" name "`"
    # A name cannot be written down if it holds a lambda, a function, a local class or a number's bytes.
    is_local = name ~ /[{]|\)( const)?::|&\(|\)\[[0-9a-f]+\][,>]/
    # In `main` and in a C function, a local class's name does not show that.
    if (!is_local && traits ~ /local/) local_names[name] = 1
    for (other in local_names) if (index(name, other)) is_local = 1
    type = is_local ? own_name(name) : name
    simple_name = own_name(name)
    is_probed = traits ~ /spread|bits/
    inside = ""
    is_first_part = 1
    is_wanted = user ~ wanted && matters(in_file, name, user)
    if (user ~ wanted) add_words(name, is_compared)
    if (is_wanted && !is_local) ask_of_whole()
    if (is_wanted && is_local && traits ~ /spread/ && traits ~ /bits/)
        print "unnamed", place ": error: " label " may be laid out wrongly, and has no name to check it by" >probes
}

function matters(in_file, name, user) {
    # NVIDIA's C types are the same everywhere. Lambdas and unnamed classes count as parts of their holders.
    if (is_toolkits(in_file) && substr(in_file, length(toolkit) + 1) ~ /^[a-z0-9_]*(types|fp[0-9]+|bf16)\.h/) return 0
    if (name ~ /[}]$/) return 0
    # Between two standard libraries, only the classes that a program can name must agree.
    return user == "device" || name !~ /^(std::_|__gnu_cxx::)/ || name ~ /^std::__cxx11::[a-z]/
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
    if (kind == "base") print "holds", label, "`" name "`" >legend
    if (is_first_part) { classes_on[at] = classes_on[at] " " simple_name; unseen_heads++ }
    is_first_part = 0
    if (is_local && inside == "" && kind ~ /^(member|bits)$/ && name !~ /^__.*_./) {
        inside = insertion(at, name)
        ask_of_whole()
    }
    if (kind == "member") {
        ask("the offset of `" name "` in " label, "__builtin_offsetof(" it ", " name ")", "", "&(char &)p->" name)
    } else if (kind == "bits") {
        # A bit-field has no address, so an empty array marks where it starts.
        if (!((at, name) in is_marked)) added[insertion(at, name)] = added[insertion(at, name)] " char __cuda_hdrfix_at_" name "[0];"
        is_marked[at, name] = 1
        ask("the offset of `" name "` in " label, "__builtin_offsetof(" it ", __cuda_hdrfix_at_" name ")", "", "")
    } else if (!is_local) {
        # Only as an array's length is this a constant for all three.
        object = "__cuda_hdrfix_object_" asked
        ask("the offset of base `" name "` in " label, "sizeof gap - 1",
            "extern " it " " object "; static char gap[(char *)(" name " *)&" object " - (char *)&" object " + 1]; ", "&(char &)(" name " &)*p")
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
