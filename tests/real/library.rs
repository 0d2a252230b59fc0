//! The standard library, swept: whichever case of `testdata/library` builds and is right with a
//! supported gcc must be so through the bridge. `--nocapture` prints each one that differs.

use std::path::{Path, PathBuf};

use crate::*;

const BATCHES: [&str; 4] = ["containers", "utilities", "algorithms", "services"];
const RELAXED: &str = "--expt-relaxed-constexpr";

/// Any two of the six choices occur in all four ways.
const OPTIONS: [(u32, &str); 6] = [
    (20, "--expt-relaxed-constexpr --extended-lambda -O3"),
    (17, "--expt-relaxed-constexpr -G"),
    (20, "--expt-relaxed-constexpr --extended-lambda -O3 -G -dc"),
    (17, "--extended-lambda -dc"),
    (20, "-G -dc"),
    (17, "-O3"),
];

/// The lines of one CUDA file, of which any cases can be left out.
struct Batch<'a> {
    bench: &'a Bench,
    lines: Vec<String>,
    options: String,
}

impl<'a> Batch<'a> {
    fn new(bench: &'a Bench, name: &str, dialect: u32, options: &str) -> Self {
        let (mut lines, mut places) = (Vec::new(), Vec::new());
        for line in text(&project(&format!("testdata/library/{name}.txt"))).lines() {
            if let Some(firsts) = line.strip_prefix("@ ") {
                let firsts = firsts.split(", ").map(|pair| pair.split_once(' ').unwrap());
                places = Vec::from_iter(firsts.filter_map(|(place, first)| {
                    let can_call = place == "host" || options.contains(RELAXED);
                    (can_call && dialect >= first.parse().unwrap()).then(|| place.to_uppercase())
                }));
            } else if line.starts_with('#') {
                lines.push(line.to_owned());
            } else {
                for place in &places {
                    lines.push(format!("{place}({}, {line})", lines.len() + 1));
                }
            }
        }
        let options = format!("-std=c++{dialect} {options}");
        Self {
            bench,
            lines,
            options,
        }
    }

    fn cases(&self) -> Vec<usize> {
        Vec::from_iter((0..self.lines.len()).filter(|at| !self.lines[*at].starts_with('#')))
    }

    /// Compiles these cases with `options`, and goes on with `commands`.
    fn build(&self, compilers: &Path, cases: &[usize], options: &str, commands: &str) -> Ran {
        let kept = self.lines.iter().enumerate().map(|(at, line)| {
            let is_kept = line.starts_with('#') || cases.contains(&at);
            if is_kept { line.as_str() } else { "" }
        });
        write(
            &self.bench.work.join("cases.cu"),
            Vec::from_iter(kept).join("\n"),
        );
        // Some releases of nvcc take all memory for what they cannot translate.
        let build = format!(
            "exec 2>&1; rm -f cases.ptx; ulimit -v 9000000; {NVCC} -arch=sm_90 {} {options} -include {} cases.cu; {commands}",
            self.options,
            project("testdata/library/frame.h").display()
        );
        self.bench.shell_with(compilers, &build).run()
    }

    /// What went wrong in building and running these cases.
    fn fault(&self, compilers: &Path, cases: &[usize]) -> Option<String> {
        let run = format!("{NVCC} -arch=sm_90 cases.o -o program; CUDA_VISIBLE_DEVICES= ./program");
        let ran = self.build(compilers, cases, "-c", &run);
        (ran.code != Some(0)).then_some(ran.stdout)
    }

    /// Those of `cases` whose kernels can never store `true`, or all of them if they do not compile.
    fn wrong_on_gpu(&self, compilers: &Path, cases: &[usize]) -> Vec<usize> {
        let is_kernel = |at: &usize| self.lines[*at].starts_with("KERNEL");
        let mut kernels = Vec::from_iter(cases.iter().copied().filter(is_kernel));
        if kernels.is_empty() || self.options.contains("-G") {
            return Vec::new();
        }
        let ptx = self
            .build(compilers, &kernels, "-ptx", "cat cases.ptx")
            .stdout;
        kernels.retain(|at| {
            let Some((_, rest)) = ptx.split_once(&format!(".entry folded_{}(", at + 1)) else {
                return true;
            };
            let code = rest.split_once("\n}").unwrap().0;
            let bytes = code
                .lines()
                .filter(|line| line.contains("%rs") && !line.contains(".reg"));
            let mut made = bytes.filter(|line| !line.contains("st.global"));
            let may_be_true = made.any(|line| !line.ends_with(", 0;")) || code.contains("], 1;");
            !(code.contains("st.global") && may_be_true)
        });
        kernels
    }

    /// Those of `cases` that fail, each with its first error. They are bisected only if no message names one.
    fn failures(&self, compilers: &Path, cases: &[usize]) -> Vec<(usize, String)> {
        let Some(fault) = self.fault(compilers, cases) else {
            return Vec::new();
        };
        let error = fault.lines().find(|line| line.contains("rror"));
        let error = error.unwrap_or(fault.trim());
        let is_named = |at: &usize| {
            let places = [
                format!("cases.cu({})", at + 1),
                format!("cases.cu:{}:", at + 1),
                format!("line {} of cases.cu", at + 1),
            ];
            cases.len() == 1 || places.iter().any(|place| fault.contains(place))
        };
        let (mut named, mut others): (Vec<_>, Vec<_>) = cases.iter().copied().partition(is_named);
        if named.is_empty() {
            if cases.is_empty()
                || cases.len() == self.cases().len() && self.fault(compilers, &[]).is_some()
            {
                return Vec::from_iter(cases.iter().map(|at| (*at, error.to_owned())));
            }
            let halves = cases.chunks(cases.len().div_ceil(2));
            let found = Vec::from_iter(halves.flat_map(|half| self.failures(compilers, half)));
            if !found.is_empty() {
                return found;
            }
            (named, others) = (others, named);
        }
        let mut found = Vec::from_iter(named.into_iter().map(|at| (at, error.to_owned())));
        if !others.is_empty() {
            found.extend(self.failures(compilers, &others));
        }
        found
    }
}

fn sweep(release: &str, majors: &[u32]) {
    let bench = Bench::new(release);
    bench
        .tool("2.43", "apply --with newer-gcc,link-names")
        .exits(0);
    let supported = bench.compiler(&format!("gcc {}", bench.gcc_limit()), "2.41");
    let only = std::env::var("SWEEP").unwrap_or_default();
    let (mut tried, mut different) = (0, 0);
    for (row, (dialect, options)) in sampled(OPTIONS, OPTIONS.len()).enumerate() {
        // The first two rows reach furthest into the library, so each gcc gets them. The rest take turns.
        let turn = row % majors.len();
        let majors = if row < 2 {
            majors
        } else {
            &majors[turn..=turn]
        };
        let dialect = if release == "11.8" { 17 } else { dialect };
        for name in sampled(BATCHES, 2) {
            let batch = Batch::new(&bench, name, dialect, options);
            let mut cases = batch.cases();
            for major in sampled(majors, majors.len()) {
                let label = format!("{release} gcc {major} {} {name}", batch.options);
                if !label.contains(&only) {
                    continue;
                }
                let compilers = bench.compiler(&format!("gcc {major}"), "2.41");
                let mut failures = batch.failures(&compilers, &cases);
                if !failures.is_empty() {
                    let failed = Vec::from_iter(failures.iter().map(|(at, _)| *at));
                    for (at, error) in batch.failures(&supported, &failed) {
                        println!(
                            "{label}: fails with the supported gcc too: {}\n    {error}",
                            batch.lines[at]
                        );
                        cases.retain(|case| *case != at);
                    }
                    failures.retain(|(at, _)| cases.contains(at));
                }
                if failures.is_empty() {
                    let wrong = batch.wrong_on_gpu(&compilers, &cases);
                    let wrong_anyway = batch.wrong_on_gpu(&supported, &wrong);
                    for at in &wrong_anyway {
                        println!(
                            "{label}: wrong with the supported gcc too: {}",
                            batch.lines[*at]
                        );
                    }
                    let newly = wrong.into_iter().filter(|at| !wrong_anyway.contains(at));
                    failures
                        .extend(newly.map(|at| (at, "its kernel gives a wrong value".to_owned())));
                }
                for (at, error) in &failures {
                    println!("{label}: DIFFERS: {}\n    {error}", batch.lines[*at]);
                }
                (tried, different) = (tried + cases.len(), different + failures.len());
                if let Some(folder) = std::env::var_os("KEEP_PROGRAMS")
                    && options.contains(RELAXED)
                    && failures.is_empty()
                {
                    let kept = PathBuf::from(folder).join(label.replace(' ', "_"));
                    copy(&bench.work.join("program"), &kept);
                }
            }
        }
    }
    println!("{release}: {different} of {tried} cases differ");
    assert!(different == 0 && (tried > 0 || !only.is_empty()));
}

macro_rules! sweeps {
    ($($(#[$attribute:meta])* $test:ident: $release:literal $majors:expr,)*) => {
        $(#[test] $(#[$attribute])* fn $test() { sweep($release, &$majors); })*
    };
}

sweeps! {
    #[ignore] cuda_11_8: "11.8" [16, 15, 14, 13, 12],
    #[ignore] cuda_12_4: "12.4" [15, 16, 14],
    #[ignore] cuda_12_6: "12.6" [15, 16, 14],
    #[ignore] cuda_12_8: "12.8" [16, 15],
    cuda_12_9: "12.9" [16, 15],
    #[ignore] cuda_13_0: "13.0" [16],
}
