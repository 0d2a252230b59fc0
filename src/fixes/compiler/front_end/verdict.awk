# Prints an error for each question that two readers answer differently, and then fails.
# Its files are the first reader's legend and messages, and then the second's.
#
#   one, other   the words for the two readers
BEGIN { FS = "\t"; files = differences = 0 }

FNR == 1 { reader = int(files / 2); is_legend = !(files++ % 2) }
is_legend && $1 == "holds" { holder[++holdings] = $2; held[holdings] = $3; next }
is_legend {
    subject[reader, $1] = $3 ($3 ~ /this line$/ ? FS $2 : "")
    if (!reader && !(subject[0, $1] in place)) { order[++subjects] = subject[0, $1]; place[subject[0, $1]] = $2; class[subject[0, $1]] = $4 }
    next
}
match($0, /__cuda_hdrfix_fact<[0-9]+L?, [0-9]+L?>/) {
    split(substr($0, RSTART, RLENGTH), number, /[^0-9]+/)
    if (number[2] == 0) has_finished[reader] = 1
    if ((reader, number[2]) in subject) answers[reader, subject[reader, number[2]]] = answers[reader, subject[reader, number[2]]] " " number[3] " "
}

END {
    if (!(0 in has_finished && 1 in has_finished)) exit 2
    if (one ~ /GPU/) find_misread()
    for (at = 1; at <= subjects; at++) {
        if (class[order[at]] in is_misread) continue
        first = odd_answer(order[at], 0)
        second = odd_answer(order[at], 1)
        if (first == "" || second == "" || ++told[place[order[at]]] > 2) continue
        differences++
        split(order[at], words, FS)
        print place[order[at]] ": error: " words[1] " is " first " " one ", but " second " " other
    }
    exit differences > 0
}

# Device code can use builtins that the host compiler lacks. If that has cost it a member, its answers for
# that class and its holders are no layout that a program has. Nor are sizes whose class is not known.
function find_misread(    row, question, lost, count, name) {
    for (row = 1; row <= subjects; row++) {
        question = order[row]
        if (question ~ /^the offset/ && answers[0, question] != "" && answers[1, question] == "") lost[++count] = class[question]
    }
    while (count) {
        if ((name = lost[count--]) in is_misread) continue
        is_misread[name] = is_misread[""] = 1
        for (row = 1; row <= holdings; row++) if (held[row] == name) lost[++count] = holder[row]
        # A template may take its size from its argument.
        for (row = 1; row <= subjects; row++)
            if (index(class[order[row]], "<" substr(name, 2, length(name) - 2))) lost[++count] = class[order[row]]
    }
}

# In a template, one question has an answer for each instance.
function odd_answer(question, of,    values, count) {
    for (count = split(answers[of, question], values, " "); count; count--)
        if (!index(answers[1 - of, question], " " values[count] " ")) return values[count]
    return ""
}
