//! The clangs that may compile CUDA files themselves, in the place of nvcc.

use std::path::{Path, PathBuf};

use crate::analysis::Files;
use crate::host::{Root, trust, variable, version};
use crate::model::{Clang, Family, HostCompiler, Toolkit};

/// clang reads this header of its own before each CUDA file, and it includes the toolkit's.
const PREAMBLE: &str = "__clang_cuda_runtime_wrapper.h";

/// The program in `CUDACXX` and the options after it, if that is a clang.
pub fn in_variable() -> Option<(PathBuf, Vec<String>)> {
    let value = variable("CUDACXX")?.into_string().ok()?;
    let words = match Path::new(&value).exists() {
        true => vec![value],
        false => shlex::split(&value)?,
    };
    let mut words = words
        .into_iter()
        .skip_while(|word| word.ends_with("ccache"));
    let program = which::which(words.next()?).ok()?;
    let is_clang = program.file_name()?.to_str()?.contains("clang");
    is_clang.then(|| (program, words.collect()))
}

/// The toolkit's folder, if these options of clang name one.
pub fn cuda_path(options: &[String]) -> Option<&Path> {
    let mut paths = options
        .iter()
        .filter_map(|option| option.strip_prefix("--cuda-path="));
    paths.next_back().map(Path::new)
}

/// The one in `CUDACXX`, unless it is told to use another toolkit.
pub fn named(root: &Root, toolkit: &Toolkit) -> Option<Clang> {
    let (program, options) = in_variable().filter(|_| root.is_live)?;
    let is_other = |path: &Path| {
        let named = Toolkit::under_prefix(root, path);
        named.iter().all(|named| named.crt != toolkit.crt)
    };
    match cuda_path(&options) {
        Some(path) if is_other(path) => None,
        _ => asked(root, program, Some(options)),
    }
}

/// `clang++` on PATH, and the system's own. Those are known by their files, unless `may_run`.
pub fn installed(root: &Root, may_run: bool) -> Vec<Clang> {
    let of_preamble = |preamble: PathBuf| {
        let release = preamble.ancestors().nth(2)?.file_name()?.to_str()?;
        let major: u32 = release.split('.').next()?.parse().ok()?;
        let names = [
            format!("usr/bin/clang++-{major}"),
            format!("usr/lib/llvm/{major}/bin/clang++"),
            "usr/bin/clang++".to_owned(),
        ];
        let mut programs = names.into_iter().map(|name| root.join(name));
        let program = programs.find(|program| root.exists(program))?;
        match may_run && root.is_live {
            true => asked(root, program, None),
            false => Some(Clang {
                program,
                major,
                named_with: None,
                preamble: root.read(&preamble).ok()?,
                libstdcxx: None,
            }),
        }
    };
    let preambles = root.matching(
        &root.join("usr"),
        &format!("lib*/clang/*/include/{PREAMBLE}"),
    );
    let is_further = |program: &PathBuf| {
        root.is_live && *program != Path::new("/usr/bin/clang++") && trust::may_run(program)
    };
    let on_path = which::which("clang++").ok().filter(is_further);
    let on_path = on_path.and_then(|program| asked(root, program, None));
    Vec::from_iter(
        on_path
            .into_iter()
            .chain(preambles.into_iter().filter_map(of_preamble)),
    )
}

fn asked(root: &Root, program: PathBuf, named_with: Option<Vec<String>>) -> Option<Clang> {
    let options = named_with.iter().flatten().map(|word| ("", word.into()));
    let compiler = HostCompiler {
        search_options: options.collect(),
        ..HostCompiler::new(program, "CUDACXX")
    };
    let answers = compiler.ask();
    let (Family::Clang, major) = answers.version? else {
        return None;
    };
    let folders = answers.include_path.ok()?;
    let read = |name| {
        let mut paths = folders.iter().map(|folder| folder.join(name));
        paths.find_map(|path| root.read(&path).ok())
    };
    let release =
        |text: &[u8]| version::defined_number(&String::from_utf8_lossy(text), "_GLIBCXX_RELEASE");
    Some(Clang {
        major,
        named_with,
        preamble: read(PREAMBLE).unwrap_or_default(),
        libstdcxx: read("bits/c++config.h").and_then(|text| release(&text)),
        program: compiler.program,
    })
}
