//! Times the tool beside the programs that it stands in for, and prints the tables of
//! `docs/performance.md`. It needs what `REAL_FULL=1 tests/real/install` installs, g++, patch and GNU time.

mod bridge;
#[allow(
    dead_code,
    unused_imports,
    reason = "the suites' assertions are not needed here"
)]
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use support::*;

const ROUNDS: usize = 41;

struct Case {
    name: &'static str,
    command: Command,
    exit_code: i32,
    /// Puts things back after each run, untimed.
    reset: Option<Command>,
    milliseconds: Vec<f64>,
}

impl Case {
    fn new(name: &'static str, mut command: Command, exit_code: i32) -> Self {
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Self {
            name,
            command,
            exit_code,
            reset: None,
            milliseconds: Vec::new(),
        }
    }

    fn time(&mut self) {
        let start = Instant::now();
        let status = self.command.status().unwrap();
        self.milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
        assert_eq!(status.code(), Some(self.exit_code), "{:?}", self.command);
        self.reset.iter_mut().for_each(|reset| drop(reset.exits(0)));
    }

    fn median(&self) -> f64 {
        let mut sorted = self.milliseconds.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }

    fn print_row(&mut self) {
        let mut timed = isolated("time");
        timed
            .args(["-f", "%M"])
            .arg(self.command.get_program())
            .args(self.command.get_args())
            .envs(
                self.command
                    .get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            );
        let kibibytes: f64 = timed
            .exits(self.exit_code)
            .stderr
            .lines()
            .last()
            .unwrap()
            .parse()
            .unwrap();
        self.reset.iter_mut().for_each(|reset| drop(reset.exits(0)));
        println!(
            "| {} | {:.1} ms | {:.0} MB |",
            self.name,
            self.median(),
            kibibytes * 1024.0 / 1e6
        );
    }
}

fn command(program: impl AsRef<Path>, arguments: &str, paths: &[&Path]) -> Command {
    let mut command = isolated(program.as_ref());
    command.args(arguments.split(' ')).args(paths);
    command
}

/// A system for `--root`, with CUDA 12.8's headers and glibc 2.43's, each `times` over.
fn system(folder: &Path, sysroot: &Path, times: usize) -> PathBuf {
    let root = folder.join(times.to_string());
    copy(sysroot, &root);
    let crt = root.join("opt/cuda/include/crt");
    copy(&project("target/real/headers/12.8.93/include/crt"), &crt);
    let mathcalls = ["x86_64-linux-gnu/bits", "bits"]
        .map(|bits| root.join("usr/include").join(bits).join("mathcalls.h"))
        .into_iter()
        .find(|path| path.exists())
        .unwrap();
    for path in [crt.join(H), crt.join(HPP), mathcalls] {
        // Each copy gets an include guard of its own.
        let copy =
            |index| text(&path).replace("(__MATH_FUNCTIONS_H", &format!("(__COPY_{index}_H"));
        let further: String = (1..times).map(copy).collect();
        write(
            &path,
            text(&path) + &further.replace("#include \"math_functions.hpp\"", ""),
        );
    }
    root
}

fn main() {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        println!("run this with `cargo bench`");
        return;
    }
    let tool =
        &std::env::var("BINARY_UNDER_TEST").unwrap_or(env!("CARGO_BIN_EXE_cuda-hdrfix").to_owned());
    let folder = scratch_in(&project("target"));
    let work = folder.path();
    let sysroot = ["glibc-2.43", "public-2.43"]
        .map(|name| project("target/real/sysroots").join(name))
        .into_iter()
        .find(|path| path.exists())
        .expect("run tests/real/install first");
    let (real, tenfold) = (system(work, &sysroot, 1), system(work, &sysroot, 10));
    let cuda = project("target/real/cuda/12.8");
    let with_sysroot = format!("--sysroot={}", sysroot.display());
    write(&work.join("k.cu"), "__global__ void kernel() {}\n");
    write(&work.join("m.cpp"), "#include <math.h>\n");

    let mut searching = command(tool, "check", &[with_sysroot.as_ref()]);
    searching.env("CUDA_HOME", &cuda).env("HOME", work);
    let mut cases = [
        Case::new("`check`, searching the machine", searching, 1),
        Case::new(
            "`cuda-hdrfix check --cuda`",
            command(tool, "check --cuda", &[&cuda, with_sysroot.as_ref()]),
            1,
        ),
        Case {
            reset: Some(command(tool, "revert --root", &[&real])),
            ..Case::new(
                "`cuda-hdrfix apply`",
                command(tool, "apply --root", &[&real]),
                0,
            )
        },
        Case::new(
            "`nvcc -c` of an empty kernel, failing",
            command(
                cuda.join("bin/nvcc"),
                "-c -o /dev/null -Xcompiler",
                &[with_sysroot.as_ref(), &work.join("k.cu")],
            ),
            2,
        ),
        Case::new(
            "`g++ -E` of `<math.h>`",
            command("g++", "-E", &[with_sysroot.as_ref(), &work.join("m.cpp")]),
            0,
        ),
        Case::new(
            "`patch --dry-run`",
            command(
                "patch",
                "--dry-run -p1 -d",
                &[
                    &real.join("opt/cuda/include"),
                    "-i".as_ref(),
                    &project("patches/cuda-12.8.61.patch"),
                ],
            ),
            0,
        ),
        Case::new(
            "`check`, headers ten times the size",
            command(tool, "check --root", &[&tenfold]),
            1,
        ),
    ];
    // Taking turns spreads any drift in the machine's speed over all alike.
    for _ in 0..ROUNDS {
        cases.iter_mut().for_each(Case::time);
    }
    println!("| command | median | peak memory |\n|---|---|---|");
    cases.iter_mut().for_each(Case::print_row);
    explain_large_logs(tool, work);
    scan_a_million_files(tool, &real);
    let test_builds = fix_with_the_bridge(tool, work);
    let added = substitute(tool, work);
    let [searching, check, _, nvcc, _, _, large] = cases.each_ref().map(Case::median);
    println!(
        "\ncheck is {:.0} times faster than nvcc; ten times the headers take {:.1} times as long",
        nvcc / check,
        large / check
    );
    println!(
        "that older gcc adds {:.1}% to a small compile",
        added * 100.0
    );
    println!("the search adds {:.1} ms", searching - check);
    println!("fix costs {test_builds:.1} of its own test builds");
    bridge::print_shares(tool, work);
    refuse_bad_headers(tool, &real);
}

/// The dearest common case: a new default compiler that needs the bridge, and so a C++20 trial too.
fn fix_with_the_bridge(tool: &str, work: &Path) -> f64 {
    let (twin, compiler) = (
        work.join("twin"),
        project("target/real/gcc/16/bin/x86_64-conda-linux-gnu-g++"),
    );
    let mut fix = command(tool, "fix --allow-unsupported-compiler --into", &[&twin]);
    fix.arg("--cuda")
        .arg(project("target/real/cuda/12.8"))
        .arg("--ccbin")
        .arg(compiler);
    let build = command(
        twin.join("bin/nvcc"),
        "--expt-relaxed-constexpr --extended-lambda -o",
        &[
            &work.join("program"),
            &project("src/host/process/program.cu"),
        ],
    );
    let mut cases = [
        Case::new(
            "`cuda-hdrfix fix --allow-unsupported-compiler`, with gcc 16",
            fix,
            0,
        ),
        Case::new("one of its test builds", build, 0),
    ];
    for _ in 0..3 {
        cases.iter_mut().for_each(Case::time);
    }
    cases.iter_mut().for_each(Case::print_row);
    cases[0].median() / cases[1].median()
}

/// What its scripts add, beside naming the same compiler with `-ccbin`.
fn substitute(tool: &str, work: &Path) -> f64 {
    let (twin, path, cuda) = (
        work.join("older"),
        work.join("path"),
        project("target/real/cuda/12.8"),
    );
    std::fs::create_dir(&path).unwrap();
    for (major, suffix) in [(15, ""), (14, "-14")] {
        for name in ["gcc", "g++"] {
            let program = project(&format!(
                "target/real/gcc/{major}/bin/x86_64-conda-linux-gnu-{name}"
            ));
            std::os::unix::fs::symlink(program, path.join(format!("{name}{suffix}"))).unwrap();
        }
    }
    let on_path = |mut command: Command| {
        command.env("PATH", format!("{}:/usr/bin", path.display()));
        command
    };
    on_path(command(
        tool,
        "fix --into",
        &[&twin, "--cuda".as_ref(), &cuda],
    ))
    .exits(0)
    .says("host-compiler");
    let compile = |toolkit: &Path, options| {
        on_path(command(
            toolkit.join("bin/nvcc"),
            options,
            &[&work.join("k.cu")],
        ))
    };
    let mut cases = [
        Case::new(
            "an empty kernel, with the older gcc that `fix` chose",
            compile(&twin, "-c -o /dev/null"),
            0,
        ),
        Case::new(
            "the same with `-ccbin`",
            compile(&cuda, "-ccbin g++-14 -c -o /dev/null"),
            0,
        ),
    ];
    for _ in 0..ROUNDS {
        cases.iter_mut().for_each(Case::time);
    }
    cases.iter_mut().for_each(Case::print_row);
    cases[0].median() / cases[1].median() - 1.0
}

fn scan_a_million_files(tool: &str, root: &Path) {
    for index in 0..10_000 {
        let folder = root.join(format!("many/{}/{index}", index / 100));
        write(&folder.join("0"), "");
        for name in 1..100 {
            std::fs::hard_link(folder.join("0"), folder.join(name.to_string())).unwrap();
        }
    }
    let mut case = Case::new(
        "`check --scan`, a million files",
        command(tool, "check --scan / --root", &[root]),
        1,
    );
    (0..3).for_each(|_| case.time());
    case.print_row();
}

fn explain_large_logs(tool: &str, work: &Path) {
    let compiling = |index| {
        format!(
            "[{index}/999999] /opt/cuda/bin/nvcc -I/opt/cuda/include -O2 -c /src/kernels/file{index}.cu -o file{index}.o\n"
        )
    };
    let failing = |_| "main.cu:(.text+0x1c): undefined reference to `cudaMalloc'\n".to_owned();
    let warning = |index| {
        format!(
            "/src/file{index}.cu(8): warning #177-D: variable \"status\" was declared but never referenced\n    cudaError_t status = cudaSuccess;\n                ^\n\n"
        )
    };
    let logs: [(_, &dyn Fn(usize) -> String, _); 3] = [
        ("`explain`, 100 MB of compile commands", &compiling, 0),
        ("`explain`, 100 MB of link errors", &failing, 1),
        ("`explain`, 100 MB of nvcc's warnings", &warning, 0),
    ];
    for (name, line, exit_code) in logs {
        let log: Vec<u8> = (0..)
            .flat_map(|index| line(index).into_bytes())
            .take(100_000_000)
            .collect();
        write(&work.join("log"), log);
        let mut case = Case::new(
            name,
            command(tool, "explain", &[&work.join("log")]),
            exit_code,
        );
        (0..3).for_each(|_| case.time());
        case.print_row();
    }
}

fn refuse_bad_headers(tool: &str, root: &Path) {
    println!("\n| bad header | median | peak memory |\n|---|---|---|");
    for (name, bytes, _) in bad_headers() {
        write(&root.join("opt/cuda/include/crt").join(HPP), bytes);
        let mut case = Case::new(name, command(tool, "check --root", &[root]), 2);
        (0..3).for_each(|_| case.time());
        case.print_row();
    }
}
