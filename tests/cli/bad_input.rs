use std::fs;

use crate::*;

#[test]
fn a_bad_header_is_named_and_never_called_compatible() {
    for (name, bytes, cause) in bad_headers() {
        for is_cuda in [true, false] {
            let system = System::new();
            system.use_glibc(36);
            let path = if is_cuda {
                system.header(HPP)
            } else {
                system.path(MATHCALLS)
            };
            write(&path, &bytes);
            let ran = system
                .refuses("apply")
                .says(path.to_str().unwrap())
                .says(cause);
            assert!(!ran.output().contains("compatible"), "{name}");
        }
    }
}

#[test]
fn a_cuda_header_cut_anywhere_is_refused() {
    let system = System::new();
    for name in [H, HPP] {
        let whole = text(&system.header(name));
        for length in (0..whole.len() - 2).step_by(47) {
            write(&system.header(name), &whole[..length]);
            system.refuses("check").says(name);
        }
        write(&system.header(name), whole);
    }
}

#[test]
fn what_is_not_a_file_is_refused_without_waiting() {
    for (program, cause) in [
        ("mkfifo", "FIFO"),
        ("mkdir", "folder"),
        ("ln -s /nowhere", "No such file"),
    ] {
        let system = System::new();
        fs::remove_file(system.header(H)).unwrap();
        let mut words = program.split(' ');
        isolated(words.next().unwrap())
            .args(words)
            .arg(system.header(H))
            .exits(0);
        for verb in ["check", "apply", "revert"] {
            system.refuses(verb).says(H).says(cause);
        }
    }
}

#[test]
fn a_missing_include_that_matters_is_an_error() {
    let crt = format!("{CUDA}/include/crt");
    for file in [
        MATHCALLS.to_owned(),
        "usr/include/features.h".to_owned(),
        format!("{crt}/func_macro.h"),
        format!("{crt}/{HPP}"),
    ] {
        let system = System::new();
        fs::remove_file(system.path(&file)).unwrap();
        system
            .refuses("check --missing-ok")
            .says(file.rsplit('/').next().unwrap());
    }
}

#[test]
fn an_unreadable_declaration_is_an_error() {
    for (old, new) in [
        ("double cospi(double x);", "double cospi(double + x);"),
        ("__func__(double cospi", "WRAP(double cospi"),
    ] {
        let system = System::new();
        edit(&system.header(H), old, new);
        system
            .refuses("check")
            .says("the declaration of `cospi` cannot be read");
    }
}
