//! Other people's projects, from PyPI: what their own builds compile with a supported gcc must
//! compile through the bridge. `--nocapture` prints each result.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::*;

/// Makes conda's toolkit look like NVIDIA's, with the libraries of PyTorch's wheels.
const COMPLETE_TOOLKIT: &str = r#"
    rm -rf include; ln -s targets/x86_64-linux/include include; ln -s targets/x86_64-linux/lib lib64
    cp -rsn "$CACHE"/project-headers/targets .
    shopt -s nullglob
    for wheel in "$CACHE"/pytorch/nvidia/{cu[!d]*,cudnn*,cuda_nvrtc*,nccl*,nvjitlink*,nvtx*}; do
        cp -rsn "$wheel"/include/. include/
        for library in "$wheel"/lib/*.so.*; do
            name=${library##*/}; ln -sf "$library" "lib64/$name"; ln -sf "$name" "lib64/${name%.so*}.so"
        done
    done"#;

/// There is no GPU to ask, and PyTorch has a limit of its own on gcc, which `cuda-hdrfix exec` lifts in the same way.
pub const FOR_BUILDERS: [(&str, &str); 8] = [
    ("SKBUILD_CMAKE_DEFINE", "CMAKE_CUDA_ARCHITECTURES=80"),
    ("CCACHE_DISABLE", "1"),
    ("FORCE_CUDA", "1"),
    ("TORCH_CUDA_ARCH_LIST", "8.0"),
    ("CUDAARCHS", "80"),
    ("TORCH_DONT_CHECK_COMPILER_ABI", "1"),
    ("SKBUILD_BUILD_DIR", "build"),
    ("CMAKE_POLICY_VERSION_MINIMUM", "3.5"),
];

pub fn complete(bench: &Bench) {
    let mut completion = bench.shell(COMPLETE_TOOLKIT);
    completion
        .env("CACHE", cache(""))
        .current_dir(&bench.cuda)
        .exits(0);
}

fn bridged_toolkit(release: &str) -> Bench {
    let bench = Bench::new(release);
    bench
        .tool("2.43", "apply --with newer-gcc,intrinsics")
        .exits(0);
    complete(&bench);
    let [nvcc, real] = ["bin/nvcc", "bin/real-nvcc"].map(|name| bench.cuda.join(name));
    std::fs::rename(&nvcc, &real).unwrap();
    stand_in(&nvcc, &real);
    bench
}

pub fn stand_in(path: &Path, real: &Path) {
    let stand_in = project("testdata/projects/stand-in");
    script(
        path,
        &format!("exec {} {} \"$@\"", stand_in.display(), real.display()),
    );
}

/// A project whose own build has run, and has left nvcc's commands behind.
struct Build<'a> {
    bench: &'a Bench,
    folder: tempfile::TempDir,
    /// Scripts for some of its files, spread evenly by size. A single one is that of middle size.
    sample: Vec<PathBuf>,
}

impl<'a> Build<'a> {
    /// `row` is a line of a list in `testdata/projects`.
    fn new(bench: &'a Bench, row: &str, major: u32) -> Result<Self, String> {
        let mut words = row.splitn(4, ' ');
        let [name, version, files, settings] = [(); 4].map(|()| words.next().unwrap_or_default());
        let mut build = Self {
            bench,
            folder: scratch(),
            sample: Vec::new(),
        };
        build.choose_gcc(major);
        let commands = format!(
            "mkdir source records tmp; tar -xf {} -C source --strip-components=1; export RECORDS=$PWD/records TMPDIR=$PWD/tmp
            export PATH=$PWD/bin:{}:{}:$PATH CC=gcc CXX=g++
            export CUDA_PATH=$CUDA_HOME CMAKE_PREFIX_PATH=$CUDA_HOME LD_LIBRARY_PATH=$CUDA_HOME/lib64 LIBRARY_PATH=$CUDA_HOME/lib64/stubs
            cd source; {settings} {} -m pip wheel -v --no-build-isolation --no-deps --no-index --ignore-requires-python . 2>&1",
            cache(&format!("projects/{name}-{version}/source.tar.gz")).display(),
            cache("project-tools/bin").display(),
            cache("builders/bin").display(),
            pytorch::python(),
        );
        let packages = std::env::join_paths(["project-tools", "pytorch"].map(cache)).unwrap();
        let mut shell = bench.shell(&commands);
        shell
            .env("CUDA_HOME", &bench.cuda)
            .env("PYTHONPATH", packages)
            .envs(FOR_BUILDERS);
        let log = shell.current_dir(build.folder.path()).run().stdout;
        let records = std::fs::read_dir(build.folder.path().join("records")).unwrap();
        let records = BTreeSet::from_iter(records.map(|entry| entry.unwrap().path()));
        if records.is_empty() {
            return Err(format!("the build never ran nvcc:\n{}", errors(&log)));
        }
        let step = records.len().div_ceil(files.parse().unwrap());
        build
            .sample
            .extend(records.into_iter().skip((step - 1) / 2).step_by(step));
        Ok(build)
    }

    fn choose_gcc(&self, major: u32) {
        let (real, bin) = (
            self.bench.gcc(major, "2.41"),
            self.folder.path().join("bin"),
        );
        for (name, driver) in [
            ("gcc", "gcc"),
            ("cc", "gcc"),
            ("g++", "g++"),
            ("c++", "g++"),
        ] {
            stand_in(&bin.join(name), &real.join(driver));
        }
    }

    /// Returns the names of the files.
    fn compile(&self, major: u32) -> Result<String, String> {
        self.choose_gcc(major);
        let compile = |record: &PathBuf| {
            let name = record.file_name().unwrap().to_str().unwrap();
            let (_size, file) = name.split_once('-').unwrap();
            let ran = isolated("bash").arg(record).run();
            match ran.code {
                Some(0) => Ok(format!(" {file}")),
                _ => Err(format!("{file}:\n{}", errors(&ran.stderr))),
            }
        };
        self.sample.iter().map(compile).collect()
    }
}

fn errors(log: &str) -> String {
    let errors = log.lines().filter(|line| line.contains("rror"));
    let shown = errors.take(8).chain(log.lines().last());
    String::from_iter(shown.map(|line| format!("    {line:.400}\n")))
}

/// The build runs with the first of `majors`, and its commands with each.
fn compare(list: &str, release: &str, majors: &[u32]) {
    let bench = bridged_toolkit(release);
    let (supported, only) = (bench.gcc_limit(), std::env::var("PROJECTS"));
    let rows = text(&project(&format!("testdata/projects/{list}.txt")));
    let (mut tried, mut different) = (0, Vec::new());
    for row in sampled(rows.lines().filter(|row| !row.starts_with('#')), usize::MAX) {
        let name = row.split(' ').next().unwrap();
        if only
            .as_ref()
            .is_ok_and(|only| !only.split(' ').any(|wanted| wanted == name))
        {
            continue;
        }
        let build = Build::new(&bench, row, majors[0]);
        let baseline = LazyCell::new(|| match &build {
            Ok(build) if build.compile(supported).is_ok() => Ok(String::new()),
            _ => Build::new(&bench, row, supported)?.compile(supported),
        });
        for major in sampled(majors, usize::MAX) {
            let label = format!("{release} gcc {major} {name}");
            match build
                .as_ref()
                .map_err(String::clone)
                .and_then(|build| build.compile(*major))
            {
                Ok(files) => println!("{label}: builds{files}"),
                Err(error) => {
                    if let Err(error) = &*baseline {
                        println!("{label}: fails with the supported gcc too: {error}");
                        continue;
                    }
                    println!("{label}: DIFFERS: {error}");
                    different.push(label);
                }
            }
            tried += 1;
        }
    }
    println!("{release}: {} of {tried} build", tried - different.len());
    assert!(tried > 0 && different.is_empty(), "{different:?}");
}

macro_rules! projects {
    ($($(#[$attribute:meta])* $test:ident: $list:literal $release:literal $majors:expr,)*) => {
        $(#[test] $(#[$attribute])* fn $test() { compare($list, $release, &$majors); })*
    };
}

projects! {
    known_on_12_9: "known" "12.9" [16, 15],
    #[ignore] known_on_12_4: "known" "12.4" [15],
    #[ignore] further_on_12_9: "further" "12.9" [16],
    #[ignore] further_on_12_4: "further" "12.4" [15],
}
