# Reads the C code that nvcc's front end writes for the GPU, and lists what is to be compared.
# Each row has these fields, with tabs between them:
#
#   class    FILE LINE NAME USER SCOPE   USER is "device" or "host", and SCOPE is "local" or empty
#   member   FILE LINE NAME              of the class before it, as are bits and base
#   code     FILE LINE LAST-LINE         source lines that have become device code
#
# The code has types first, then declarations, and last the device's functions.
BEGIN {
    OFS = "\t"
    on_device = "^(___device__|__global__|(static|extern)? +__(device|constant|shared|managed)__)"
    file = last_class = pending = ""
    line = depth = classes = in_declarations = in_functions = 0
}

/^# [0-9]/ {
    line = $2 + 0
    if (NF > 2) { file = substr($0, index($0, "\"") + 1); sub(/"[ 0-9]*$/, "", file) }
    next
}
/^#/ { next }
!in_functions && $0 ~ on_device { in_declarations = 1; in_functions = $0 ~ /\($|\)\{|\( .*[,{] *$/ }
!in_declarations { read_types($0); next }
in_functions || $0 ~ on_device { note_code(); note_words($0) }

END {
    flush_code()
    for (word in in_code) use(word)
    for (number = 1; number <= classes; number++) describe(class_named[number])
}

# A statement has one marker, so the lines up to a function's next marker count as well.
function note_code() {
    if ($0 ~ on_device || file != code_file || line < first_line) {
        flush_code()
        code_file = file
        first_line = last_line = line
    }
    if (line > last_line) last_line = line
}
function flush_code() { if (code_file != "") print "code", code_file, first_line, last_line }

function note_words(text,    words, at) {
    for (at = split(text, words, /[^A-Za-z0-9_]+/); at; at--) in_code[words[at]] = 1
}

function read_types(text,    end) {
    while (match(text, /[;{}]/)) {
        end = substr(text, RSTART, 1)
        pending = pending substr(text, 1, RSTART - 1)
        text = substr(text, RSTART + 1)
        read_declaration(pending, end)
        pending = ""
    }
    pending = pending text " "
}

function read_declaration(text, end,    words, count) {
    if (end == "{" && !depth++) {
        last_class = split(text, words, " ") == 2 && words[1] != "enum" ? words[2] : ""
        if (last_class == "") return
        class_named[++classes] = last_class
        place[last_class] = file OFS line
        delete parts[last_class]
    } else if (end == "}") {
        depth--
    } else if (end == ";" && !depth && text ~ /^ *typedef /) {
        if (!(declared(text) in place)) part[declared(text), parts[declared(text)] = 1] = text
    } else if (end == ";" && depth && last_class != "" && text ~ /[a-z]/) {
        count = ++parts[last_class]
        part[last_class, count] = text
        place[last_class, count] = file OFS line
    }
}

function declared(text) {
    sub(/ *(__attribute__|[):[]).*/, "", text)
    sub(/.*[^A-Za-z0-9_]/, "", text)
    return text
}

# What a used type holds is used too. So is what it points to, if device code names that pointer.
function use(name,    at, text, words, count) {
    if (name in is_used || !(name in parts)) return
    is_used[name] = 1
    for (at = parts[name]; at; at--) {
        text = part[name, at]
        if (text ~ /\*/ && text !~ /typedef/ && !(declared(text) in in_code) && declared(text) !~ /^__/) continue
        for (count = split(text, words, /[^A-Za-z0-9_]+/); count; count--) use(words[count])
    }
}

# A class that has no data, or that the front end made up, is left out.
function describe(class,    at, name, was_bits) {
    if (!(class in parts) || class ~ /^__(SO__|[CT][0-9]+$|EDG_)|^_Complex_/) return
    print "class", place[class], class, (class in is_used || class_of_part(class) in is_used) ? "device" : "host", class ~ /^_ZZ/ ? "local" : ""
    for (at = 1; at <= parts[class]; at++) {
        name = declared(part[class, at])
        if (part[class, at] ~ /:/) {
            if (!was_bits && part[class, at] !~ /(int|char|short|long|bool) *:/) was_bits = emit(class, at, "bits", name)
            continue
        }
        was_bits = 0
        if (name ~ /^__[bv]_/) describe_base(class, at, name)
        else if (name !~ /^__(nv_no_debug|dummy|vptr)/) describe_member(class, at, name)
    }
}

# Where the class is a base, device code may know it only by this name.
function class_of_part(class) { return "__SO__" (class ~ /^_Z/ ? substr(class, 3) : length(class) class) }

# A base is `__b_` or `__v_` and its mangled name. If something lies in its padding, its members follow that name.
function describe_base(class, at, name,    mangled, plain) {
    mangled = substr(name, 5)
    do {
        plain = mangled
        sub(/^[0-9]+/, "", plain)
        if (("_Z" mangled) in place) emit(class, at, "base", "_Z" mangled)
        else if (plain in place && mangled == length(plain) plain) emit(class, at, "base", plain)
    } while (sub(/_[^_]*$/, "", mangled))
}

# A member with something in its padding is spread out too, as `__`, its name, and each of its own
# members' names. Every reading is listed, since a name that does not exist gets no answer.
function describe_member(class, at, name) {
    emit(class, at, "member", name)
    if (sub(/^__/, "", name)) while (sub(/_[^_]*$/, "", name) && name != "") emit(class, at, "member", name)
}

function emit(class, at, kind, name) {
    if (!((class, name) in is_listed)) print kind, place[class, at], name
    return is_listed[class, name] = 1
}
