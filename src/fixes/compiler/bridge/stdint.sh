#!/bin/sh
# Up to gcc 12 <string> brought <cstdint> along, and up to gcc 14 <memory> did. Much code counts on that.
# Other code defines these names itself, so the header is added only where a supported gcc had it.
: "${limit:?}" "${dialect=}"
lacks_stdint() {
    case $dialect:$limit in
        98:* | 03:*) return 1 ;;
        *:? | *:1[012]) bringers='align|char_traits' ;;
        *:1[34]) bringers=align ;;
        *) return 1 ;;
    esac
    names='uint(8|16|32|64)_t|u?int(ptr|max|_least[0-9]+|_fast[0-9]+)_t|U?INT[0-9]+_(MAX|MIN|C)|SIZE_MAX'
    first=$(LC_ALL=C grep -Ewo -m 1 "stdint\\.h|$names" "$1") && [ "$first" != stdint.h ] &&
        LC_ALL=C grep -Eq "^# 1 \".*/bits/($bringers)\\.h\"" "$1"
}
