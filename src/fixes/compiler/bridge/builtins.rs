//! The builtins that each nvcc is known to parse. `derive-builtins` makes the table.

use crate::model::Release;

const TABLE: &str = include_str!("builtins.txt");
const OLDEST: Release = Release::new(11, 8);

/// The macros by which `rules/builtins.h` knows them. A release after the table's last takes all.
pub fn marks(release: Option<Release>) -> String {
    let release = release.unwrap_or(OLDEST).max(OLDEST);
    let is_known = |first: &str| Release::parse(first).is_some_and(|first| first <= release);
    let [mut both, mut gcc, mut clang] = [const { String::new() }; 3];
    for row in TABLE.lines().filter(|line| !line.starts_with('#')) {
        let words = Vec::from_iter(row.split(' '));
        let list = match [words[1], words[2]].map(is_known) {
            [true, true] => &mut both,
            [true, false] => &mut gcc,
            [false, true] => &mut clang,
            [false, false] => continue,
        };
        let is_for_x86 = words[0].starts_with("__builtin_ia32_");
        let answer = if is_for_x86 { "__x86_64__" } else { "1" };
        *list += &format!("#define __CUDA_HDRFIX{} ~,{answer}\n", words[0]);
    }
    format!("{both}#if defined(__clang__)\n{clang}#else\n{gcc}#endif\n")
}

#[test]
fn a_later_release_knows_more() {
    let knows = |major, minor| {
        marks(Some(Release::new(major, minor))).contains("HDRFIX__is_bounded_array ")
    };
    assert_eq!(
        [knows(11, 5), knows(12, 7), knows(12, 8), knows(99, 0)],
        [false, false, true, true]
    );
}
