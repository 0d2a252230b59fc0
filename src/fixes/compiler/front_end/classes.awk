# Reads the C code that nvcc's front end writes for the GPU, and lists what is to be compared.
# Each row has these fields, with tabs between them:
#
#   class    FILE LINE NAME USER TRAITS  USER is "device" or "host"; `traits` has the TRAITS
#   member   FILE LINE NAME              of the class before it, as are bits, base, and holds for a class within it
#   code     FILE LINE LAST-LINE         source lines that have become device code
#   instance FILE LINE NAME              a function of that code
#   packed                               a class is packed
#
# That code has types first, and then the device's functions among everyone's variables.
BEGIN {
    OFS = "\t"
    on_device = "^[^\"]*(___device__\\(|__(global|device|constant|shared|managed)__ )"
    file = last_class = pending = item = ""
    line = depth = classes = queued = is_past_types = 0
}

/^# [0-9]/ {
    line = $2 + 0
    if (NF > 2) { file = substr($0, index($0, "\"") + 1); sub(/"[ 0-9]*$/, "", file) }
    next
}
/^#pragma pack/ || !is_past_types && /__packed__/ { print "packed" }
/^#/ { next }
/__/ && $0 ~ on_device { is_past_types = 1; start_item($0) }
!is_past_types { read_types($0); next }
item != "" { body[item, ++lines[item]] = $0; note_source(); if (is_variable && /;$/) item = "" }

END {
    for (next_up = 1; next_up <= queued; next_up++) follow(queue[next_up])
    for (word in in_code) use(word)
    for (number = 1; number <= classes; number++) describe(class_named[number])
}

# nvcc also translates what only the host calls. So only kernels, variables, and the functions that
# other files can call count from the start.
function start_item(head,    is_root) {
    is_variable = head !~ /___device__\(|__global__ /
    is_root = head ~ /__global__ / || head !~ /___device__\((static|extern) |nv_linkonce/
    item = ""
    if (!is_variable && head ~ /^[^{]*;$/) return
    gsub(/(__attribute__|___device__|__[a-z_]*(bounds|dims|nreg|size)__)\(([^()]|\(([^()]|\([^()]*\))*\))*\)/, "", head)
    sub(/ = .*|;$/, "", head)
    if (is_variable) item = declared(head)
    else if (match(head, /[A-Za-z0-9_]+\(/)) item = substr(head, RSTART, RLENGTH - 1)
    if (is_variable ? item !~ /^_ZT|^__T/ : is_root) reach(item)
}

# A statement has one marker, so the lines up to a function's next marker count as well.
function note_source(    range) {
    range = ranges[item] + 0
    if (!range || file != range_file[item, range] || line < range_start[item, range]) {
        range = ++ranges[item]
        range_file[item, range] = file
        range_start[item, range] = range_end[item, range] = line
    }
    if (line > range_end[item, range]) range_end[item, range] = line
}

function reach(name) { if (!(name in is_reached)) is_reached[queue[++queued] = name] = 1 }

function follow(name,    at, words, count) {
    if (ranges[name]) print "instance", range_file[name, 1], range_start[name, 1], name
    for (at = ranges[name]; at; at--) print "code", range_file[name, at], range_start[name, at], range_end[name, at]
    for (at = lines[name]; at; at--) {
        for (count = split(body[name, at], words, /[^A-Za-z0-9_]+/); count; count--) {
            in_code[words[count]] = 1
            if (words[count] in lines) reach(words[count])
        }
    }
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
    } else if (text ~ /char: 0$/) {
        # The bridge adds such a bit-field, which moves nothing.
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
# Such chains are too long for mawk to follow by recursion.
function use(name,    waiting, left, at, text, words, count) {
    for (waiting[left = 1] = name; left; ) {
        name = waiting[left--]
        if (name == "" || name in is_used || !(name in parts)) continue
        is_used[name] = 1
        for (at = parts[name]; at; at--) {
            text = part[name, at]
            if (text ~ /\*/ && text !~ /typedef/ && !(declared(text) in in_code) && declared(text) !~ /^__/) continue
            for (count = split(text, words, /[^A-Za-z0-9_]+/); count; count--) waiting[++left] = words[count]
        }
    }
}

# A class that has no data, or that the front end made up, is left out.
function describe(class,    at, name, was_bits) {
    if (!(class in parts) || class ~ /^__(SO__|[CT][0-9]+$|EDG_)|^_Complex_/) return
    print "class", place[class], class, (class in is_used || class_of_part(class) in is_used) ? "device" : "host", traits(class)
    for (at = 1; at <= parts[class]; at++) {
        name = declared(part[class, at])
        describe_held(class, at, part[class, at])
        if (part[class, at] ~ /:/) {
            if (!was_bits && part[class, at] !~ /(int|char|short|long|bool) *:/) was_bits = emit(class, at, "bits", name)
            continue
        }
        was_bits = 0
        if (name ~ /^__[bv]_/) describe_base(class, at, name)
        else if (name !~ /^__(nv_no_debug|dummy|vptr)/) describe_member(class, at, name)
    }
}

# A typedef may lead to another, or to itself, as that of a C enum does.
function describe_held(class, at, text,    words, count, is_seen) {
    while (text != "" && text !~ /\*/) {
        # The last word is the name that the text declares.
        sub(/ *(__attribute__|[:[]).*/, "", text)
        count = split(text, words, " ")
        for (text = ""; --count > 0; ) {
            if (words[count] in place) print "holds", place[class, at], words[count]
            else if (words[count] in parts && !is_seen[words[count]]++) text = part[words[count], 1]
        }
    }
}

# A class is "spread" if the front end had to take a base or a member apart, or to pad between its parts.
function traits(class,    at, text, name, found) {
    for (at = parts[class]; at; at--) {
        name = declared(text = part[class, at])
        if (text ~ /:/) found = found " bits"
        if (text ~ /__SO__|__v_|_dummy[0-9]/ || (name ~ /^__b_/ ? base_named(substr(name, 5)) == "" : name ~ /^__[^n].*_./ && name !~ /^__dummy/))
            found = found " spread"
    }
    return found (class ~ /^_ZZ/ ? " local" : "")
}

function base_named(mangled,    plain) {
    plain = mangled
    sub(/^[0-9]+/, "", plain)
    if (("_Z" mangled) in place) return "_Z" mangled
    return plain in place && mangled == length(plain) plain ? plain : ""
}

# Where the class is a base, device code may know it only by this name.
function class_of_part(class) { return "__SO__" (class ~ /^_Z/ ? substr(class, 3) : length(class) class) }

# A base is `__b_` or `__v_` and its mangled name. If something lies in its padding, its members follow that name.
function describe_base(class, at, name) {
    name = substr(name, 5)
    do {
        if (base_named(name) != "") emit(class, at, "base", base_named(name))
    } while (sub(/_[^_]*$/, "", name))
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
