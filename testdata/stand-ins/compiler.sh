#!/bin/sh
# A host compiler that only tells who it is. The lines before this one say so.
: "${family:?}" "${major:?}" "${system:?}" "${fault?}"
case " $* " in
    *" -dumpversion "*) echo "$major" ;;
    *" -dM "*)
        printf '#include <...> search starts here:\n %s\n %s\n' "$system/usr/include/x86_64-linux-gnu" "$system/usr/include"
        [ "$family" = gcc ] && echo "#define __GNUC__ $major" || echo "#define __clang_major__ $major"
        ;;
    *" -S "*) [ "$fault" = library ] && echo '// fact: the size of std::string is 40' || echo '// fact: the size of std::string is 32' ;;
    *) [ "$fault" = broken ] && echo 'std_function.h:435: error: it broke' && exit 1; echo "$family $major" ;;
esac
