//! Ordinary CUDA files over common libraries. Whatever a supported gcc builds, the bridge must
//! build, with the same output. Only `--full` runs these, and `--nocapture` prints each difference.

use crate::*;

/// What the file prints, or else its first error.
fn result(bench: &Bench, compiler: &str, name: &str) -> Result<String, String> {
    let source = project("testdata/corpus").join(name);
    let options = text(&source)
        .lines()
        .next()
        .unwrap()
        .replace("// Options:", "");
    let build = format!(
        "rm -f program; {NVCC} {options} {} -o program; [ ! -x program ] || ./program",
        source.display()
    );
    let mut shell = bench.shell_with(&bench.compiler(compiler, "2.41"), &build);
    let ran = shell
        .envs(
            [
                ("LIBS", "libraries"),
                ("CCCL", "cccl"),
                ("CUTLASS", "cutlass"),
            ]
            .map(|(name, folder)| (name, cache(folder))),
        )
        .run();
    match ran.code {
        Some(0) => Ok(ran.stdout),
        _ => Err(ran
            .stderr
            .lines()
            .find(|line| line.contains("error"))
            .unwrap_or(&ran.stderr)
            .to_owned()),
    }
}

fn compare(release: &str, compilers: &[&str]) {
    let bench = Bench::new(release);
    bench
        .tool("2.43", "apply --with newer-gcc,intrinsics,link-names")
        .exits(0);
    let supported = format!("gcc {}", bench.gcc_limit());
    let files = snapshot(&project("testdata/corpus"))
        .0
        .into_keys()
        .filter_map(|name| Some(name.to_str()?.to_owned()));
    let (mut tried, mut different) = (0, Vec::new());
    for name in files.filter(|name| name.ends_with(".cu")) {
        let Ok(expected) = result(&bench, &supported, &name) else {
            println!("{release} {supported} {name}: does not build, so nothing is compared");
            continue;
        };
        for compiler in compilers {
            let (case, found) = (
                format!("{release} {compiler} {name}"),
                result(&bench, compiler, &name),
            );
            tried += 1;
            if found.as_ref() != Ok(&expected) {
                println!("{case}: {found:?}");
                different.push(case);
            }
        }
    }
    println!(
        "{release}: {} of {tried} are the same",
        tried - different.len()
    );
    assert!(tried > 0 && different.is_empty(), "{different:?}");
}

macro_rules! corpus {
    ($($test:ident: $release:literal $compilers:expr,)*) => {
        $(#[test] #[ignore] fn $test() { compare($release, &$compilers); })*
    };
}

corpus! {
    cuda_11_8: "11.8" ["gcc 12", "gcc 13", "gcc 14", "gcc 15", "gcc 16"],
    cuda_12_0: "12.0" ["gcc 13", "gcc 14", "gcc 15", "gcc 16"],
    cuda_12_4: "12.4" ["clang 23", "gcc 14", "gcc 15", "gcc 16"],
    cuda_12_6: "12.6" ["gcc 14", "gcc 15", "gcc 16"],
    cuda_12_8: "12.8" ["gcc 15", "gcc 16"],
    cuda_12_9: "12.9" ["clang 23", "gcc 15", "gcc 16"],
    cuda_13_0: "13.0" ["clang 23", "gcc 16"],
    cuda_13_2: "13.2" ["gcc 16"],
    cuda_13_3: "13.3" ["gcc 16"],
}
