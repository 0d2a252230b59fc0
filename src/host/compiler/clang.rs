//! The clangs that may compile CUDA files themselves, in the place of nvcc.

use std::path::{Path, PathBuf};

use crate::analysis::Files;
use crate::host::{Root, trust, variable, version};
use crate::model::{Clang, HostCompiler, Toolkit};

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
    let given = cuda_path(&options).map(|path| Toolkit::under_prefix(root, path));
    let given = given.unwrap_or_default();
    let is_its = given.is_empty() || given.iter().any(|it| it.crt == toolkit.crt);
    is_its.then(|| asked(root, program, Some(options)))
}

/// `clang++` on PATH, and the system's own. Those are known by their files, unless `may_run`.
pub fn installed(root: &Root, may_run: bool) -> Vec<Clang> {
    let usr = root.join("usr");
    let of_preamble = |preamble: PathBuf| {
        let release = preamble.ancestors().nth(2)?.file_name()?.to_str()?;
        let major: u32 = release.split('.').next()?.parse().ok()?;
        let names = ["bin/clang++-N", "lib/llvm/N/bin/clang++", "bin/clang++"];
        let programs = names.map(|name| usr.join(name.replace('N', &major.to_string())));
        let program = programs.into_iter().find(|program| root.exists(program))?;
        Some(match may_run && root.is_live {
            true => asked(root, program, None),
            false => Clang {
                program,
                major,
                preamble: root.read(&preamble).ok()?,
                ..Clang::default()
            },
        })
    };
    let is_further = |it: &PathBuf| root.is_live && *it != usr.join("bin/clang++");
    let on_path = which::which("clang++").into_iter().filter(is_further);
    let on_path = on_path.filter(|program| trust::may_run(program));
    let mut all = Vec::from_iter(on_path.map(|program| asked(root, program, None)));
    let preambles = root.matching(&usr, &format!("lib*/clang/*/include/{PREAMBLE}"));
    all.extend(preambles.into_iter().filter_map(of_preamble));
    all.retain(|clang| clang.major > 0);
    all
}

/// One that does not answer has the release 0, and a test build shows what is wrong with it.
fn asked(root: &Root, program: PathBuf, named_with: Option<Vec<String>>) -> Clang {
    let mut compiler = HostCompiler::new(program, "CUDACXX");
    let options = named_with.iter().flatten().map(|word| ("", word.into()));
    compiler.search_options.extend(options);
    let answers = compiler.ask();
    let folders = answers.include_path.unwrap_or_default();
    let read = |name| folders.iter().find_map(|it| root.read(&it.join(name)).ok());
    let settings = read("bits/c++config.h").unwrap_or_default();
    let settings = String::from_utf8_lossy(&settings);
    Clang {
        program: compiler.program,
        major: answers.version.map_or(0, |(_, major)| major),
        named_with,
        preamble: read(PREAMBLE).unwrap_or_default(),
        libstdcxx: version::defined_number(&settings, "_GLIBCXX_RELEASE"),
    }
}
