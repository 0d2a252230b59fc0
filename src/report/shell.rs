//! Setting variables in each shell's language.

use std::os::unix::ffi::OsStrExt;

use crate::cli::Shell;
use crate::host::environment::Variables;

/// A variable with no value is unset.
pub fn script(shell: Shell, variables: &Variables) -> Vec<u8> {
    let mut script = Vec::from(if matches!(shell, Shell::Modulefile) {
        "#%Module\n"
    } else {
        ""
    });
    for (name, value) in variables {
        // csh's backquotes join the lines, so each needs its semicolon.
        let (set, unset, end) = match shell {
            Shell::Sh => (format!("export {name}="), "unset", "\n"),
            Shell::Fish => (format!("set -gx {name} "), "set -e", ";\n"),
            Shell::Csh => (format!("setenv {name} "), "unsetenv", ";\n"),
            Shell::Modulefile => (format!("setenv {name} "), "unsetenv", "\n"),
        };
        match value {
            Some(value) => {
                script.extend([set.into_bytes(), quoted(shell, value.as_bytes())].concat())
            }
            None => script.extend(format!("{unset} {name}").bytes()),
        }
        script.extend(end.bytes());
    }
    script
}

fn quoted(shell: Shell, value: &[u8]) -> Vec<u8> {
    let mark = if matches!(shell, Shell::Modulefile) {
        b'"'
    } else {
        b'\''
    };
    let escaped = value.iter().flat_map(|byte| match (shell, *byte) {
        (Shell::Sh | Shell::Csh, b'\'') => br"'\''".to_vec(),
        (Shell::Csh, b'\n') => vec![b' '],
        (Shell::Csh, b'!')
        | (Shell::Fish, b'\'' | b'\\')
        | (Shell::Modulefile, b'"' | b'\\' | b'$' | b'[') => vec![b'\\', *byte],
        _ => vec![*byte],
    });
    [mark].into_iter().chain(escaped).chain([mark]).collect()
}
