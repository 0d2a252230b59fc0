//! Plants each fault of `testdata/projects/planted.txt` under a real project, and scores `explain` on
//! the whole output of its build. `--nocapture` prints each result.

use std::path::Path;

use crate::projects::{FOR_BUILDERS, complete, stand_in};
use crate::*;

/// The one CUDA file of each project that is really compiled. The others get empty objects.
const REAL_FILES: [(&str, &str); 4] = [
    ("cuvec", "cuvec/src/cpython.cu"),
    ("lightgbm", "src/boosting/cuda/cuda_score_updater.cu"),
    ("pyscamp", "src/core/qt_kernels.cu"),
    ("torchsort", "torchsort/isotonic_cuda.cu"),
];

/// The words that the list's faults may use.
const VOCABULARY: &str = r#"
    use_gcc() { PATH=$WORK/bin:$WORK/gcc-$1-on-$2:$PATH; }
    use_glibc() { PATH=$WORK/bin:$WORK/$1:$PATH; }
    no_nvcc() { PATH=${PATH/$CUDA_HOME\/bin:/}; export NVHPC_CUDA_HOME=$CUDA_HOME; unset CUDA_HOME; }
    uninstall() { rm "$CUDA_HOME/conda-meta/history"; micromamba remove -q --force -p "$CUDA_HOME" "$@" >&2; }
    append() { echo "$1" >>"${2:-$REAL_FILE}"; }"#;

#[derive(Debug, PartialEq)]
enum Result {
    /// The fault does not stop this project.
    Builds,
    /// This is right for a fault in the project's own code.
    NoCause,
    Wrong,
    Named {
        is_cured: bool,
    },
}

/// `release` may name a second toolkit after a `+`, which is installed too.
fn toolkits(release: &str) -> Vec<Bench> {
    let benches = Vec::from_iter(release.split('+').map(Bench::new));
    for bench in benches.iter().filter(|it| it.release.starts_with("12")) {
        complete(bench);
        write(&bench.cuda.join("conda-meta/history"), "");
    }
    let bench = &benches[0];
    for (major, glibc) in [
        (13, "2.41"),
        (14, "2.36"),
        (15, "2.36"),
        (15, "2.43"),
        (16, "2.43"),
    ] {
        bench.gcc(major, glibc);
    }
    for (name, real) in [("c++", "g++"), ("cc", "gcc")] {
        stand_in(&bench.work.join("bin").join(name), Path::new(real));
    }
    benches
}

fn score(row: &str) -> (Result, String) {
    let mut words = row.splitn(4, ' ');
    let [name, release, ids, fault] = [(); 4].map(|()| words.next().unwrap());
    let known = text(&project("testdata/projects/known.txt"));
    let own_row = known
        .lines()
        .find_map(|it| it.strip_prefix(&format!("{name} ")));
    let mut words = own_row.unwrap().splitn(3, ' ');
    let [version, _, settings] = [(); 3].map(|()| words.next().unwrap_or_default());
    let benches = toolkits(release);
    let (bench, other) = (&benches[0], &benches[benches.len() - 1].cuda);
    let (edits, variables) = settings.rsplit_once(';').unwrap_or(("", settings));
    let source = cache(&format!("projects/{name}-{version}/source.tar.gz"));
    let commands = format!(
        "{VOCABULARY}
        mkdir source records tmp; tar -xf {} -C source --strip-components=1; cd source; {edits}
        export PATH=$WORK/bin:$CUDA_HOME/bin:$CACHE/bin:$CACHE/project-tools/bin:$CACHE/builders/bin:$PYTHON_BIN:$PATH {variables}
        build=(python3 -m pip wheel -v --no-build-isolation --no-deps --no-index --ignore-requires-python .)
        {fault}
        cp -a . ../clean
        cuda-hdrfix explain --json -- \"${{build[@]}}\" >../json 2>../log && exit
        cure=$(python3 -c 'import json; print(json.load(open(\"../json\"))[\"findings\"][0][\"commands\"][0])') || exit 1
        # This machine's own packages are not to be touched.
        [[ $cure != *'apt install'* ]] || exit 1
        (eval \"$cure\" && cd ../clean && \"${{build[@]}}\") >../again 2>&1 && touch ../cured; exit 1",
        source.display()
    );
    let launcher = project("testdata/projects/stand-in");
    let real_file = REAL_FILES.iter().find(|(it, _)| *it == name).unwrap().1;
    let packages = std::env::join_paths(["project-tools", "pytorch"].map(cache)).unwrap();
    let mut shell = provoking::online(bench, &commands);
    shell
        .env("PATH", "/usr/local/bin:/usr/bin:/bin")
        .envs(FOR_BUILDERS)
        .env_remove("TORCH_DONT_CHECK_COMPILER_ABI")
        .envs([("CC", "cc"), ("CXX", "c++")])
        .env("CMAKE_PREFIX_PATH", &bench.cuda)
        .env("CMAKE_LIBRARY_PATH", bench.cuda.join("lib64"))
        .env_remove("SKBUILD_CMAKE_DEFINE")
        .envs([
            ("WORK", &bench.work),
            ("HOME", &bench.work),
            ("CUDA_HOME", &bench.cuda),
        ])
        .envs([
            ("OTHER", other),
            ("NVHPC_CUDA_HOME", other),
            ("CACHE", &cache("")),
        ])
        .envs(
            [("RECORDS", "records"), ("TMPDIR", "tmp")]
                .map(|(it, folder)| (it, bench.work.join(folder))),
        )
        .envs([("REAL_FILE", real_file), ("MAMBA_ALWAYS_YES", "true")])
        .env("MAMBA_ROOT_PREFIX", cache("mamba"))
        .env("PYTHON_BIN", Path::new(pytorch::python()).parent().unwrap())
        .env("PYTHONPATH", packages)
        .env("CMAKE_CUDA_COMPILER_LAUNCHER", launcher);
    let ran = shell.run();
    let file = |name| std::fs::read_to_string(bench.work.join(name)).unwrap_or_default();
    let record = format!(
        "{row}\n{}{}\n{}\n=== again\n{}",
        ran.output(),
        file("json"),
        file("log"),
        file("again")
    );
    if ran.code == Some(0) {
        return (Result::Builds, record);
    }
    let document: serde_json::Value = serde_json::from_str(&file("json")).expect(&record);
    let found = column(&document["findings"], "id");
    let result = match found.iter().all(|id| ids.split(',').any(|it| it == id)) {
        _ if found.is_empty() => Result::NoCause,
        false => Result::Wrong,
        true => Result::Named {
            is_cured: bench.work.join("cured").exists(),
        },
    };
    (result, record)
}

/// Every other row, so that two can run side by side. The logs are kept in `target/real/planted`.
fn score_half(half: usize) {
    let rows = text(&project("testdata/projects/planted.txt"));
    let only = std::env::var("PLANTED").unwrap_or_default();
    let rows = rows
        .lines()
        .enumerate()
        .filter(|(_, row)| !row.starts_with('#'));
    let chosen = rows.filter(|(index, _)| {
        only.is_empty() || only.split(' ').any(|it| it == (index + 1).to_string())
    });
    let mut wrong = Vec::new();
    for (index, row) in chosen.skip(half).step_by(2) {
        let (result, record) = score(row);
        write(&cache(&format!("planted/{}", index + 1)), record);
        println!("{}: {result:?}: {row}", index + 1);
        wrong.extend(matches!(result, Result::Wrong | Result::Builds).then_some(row));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
#[ignore]
fn even_rows() {
    score_half(0);
}

#[test]
#[ignore]
fn odd_rows() {
    score_half(1);
}
