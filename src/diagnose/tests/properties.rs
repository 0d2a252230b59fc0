//! What else a log holds must not change what its failure is taken for.

use proptest::prelude::*;
use proptest::sample::select;

use super::{causes, failures, findings};
use crate::seeded;

const HARMLESS: [&str; 16] = [
    "-- No ROCm devices found, using CUDA",
    "-- Could NOT find NCCL (missing: NCCL_INCLUDE_DIR)",
    "-- Looking for a CUDA compiler - NOTFOUND",
    "checking for nvcc... no",
    "[ 12%] Building CUDA object CMakeFiles/other.dir/other.cu.o",
    "[3/9] Linking CXX shared library libother.so",
    "INFO: no CUDA-capable device is detected",
    "UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 11040).",
    "WARNING: libcuda.so.1: cannot open shared object file: No such file or directory",
    "nvcc warning : Support for offline compilation for architectures prior to 'sm_75' will be removed",
    "other.cu(3): warning #177-D: variable \"unused\" was declared but never referenced",
    "/usr/bin/ld: warning: libcudart.so.12, needed by ./libother.so, not found",
    "CMake Warning at CMakeLists.txt:9 (message):\n  CUDA 12.8 or later is required for Blackwell.\n\n-- Generating done",
    "/opt/cuda-11.0/bin/nvcc -std=c++14 -ccbin clang++ -c other.cu -o other.o",
    "g++ -I/usr/local/cuda-9.2/include -c helper.cpp",
    "ptxas info    : Used 32 registers, 368 bytes cmem[0]",
];

proptest! {
    #![proptest_config(seeded::cases(1500))]

    #[test]
    fn no_warning_status_or_good_command_changes_the_first_finding(
        log in select(failures()),
        before in prop::collection::vec(select(&HARMLESS[..]), 0..5),
        after in prop::collection::vec(select(&HARMLESS[..]), 0..5),
    ) {
        let noisy = [before, vec![log], after].concat().join("\n");
        let (found, alone) = (findings(&noisy), findings(log));
        prop_assert_eq!(found.first(), alone.first(), "{}", noisy);
    }

    #[test]
    fn two_logs_joined_give_the_findings_of_both(
        logs in [select(failures()), select(failures())],
    ) {
        let logs = logs.map(|log| format!("{log}\nmake: *** [Makefile:9: all] Error 2\n"));
        let ids = |log: &str| Vec::from_iter(causes(log).iter().map(|it| it.finding.id));
        let (joined, mut alone) = (logs.concat(), logs.iter().flat_map(|log| ids(log)));
        let found = ids(&joined);
        prop_assert!(alone.all(|id| found.contains(&id)), "{}", joined);
    }
}

#[test]
fn harmless_lines_give_no_finding() {
    assert_eq!(findings(&HARMLESS.join("\n")), [""; 0]);
}

#[test]
fn each_failure_has_the_toolkit_of_its_own_command() {
    let log = "/opt/my tools/cuda-12.4/bin/nvcc -c a.cu\n/opt/cuda-13.0/bin/nvcc -c b.cu\n\
        a.cu:1:10: fatal error: cufft.h: No such file or directory\ncompilation terminated.\n\
        b.cu:1:10: fatal error: curand.h: No such file or directory\ncompilation terminated.\n";
    let toolkits = causes(log).into_iter().map(|it| it.scene.toolkit.unwrap());
    assert_eq!(
        Vec::from_iter(toolkits.map(|it| it.toolkit.include_dir.display().to_string())),
        ["/opt/my tools/cuda-12.4/include", "/opt/cuda-13.0/include"]
    );
}

#[test]
fn a_message_is_whole_wherever_a_block_of_the_log_ends() {
    let message = "CMake Error at CMakeLists.txt:2 (message):\n  Failed to find\n  nvcc.\n";
    let filler = "compiling one more file of the project, which goes on for a bit\n";
    for lines in 4094..4098 {
        let found = causes(&(filler.repeat(lines) + message + &filler.repeat(9)));
        assert_eq!(found[0].finding.id, "nvcc-not-found");
        assert_eq!(found[0].finding.evidence[0].line, Some(lines + 1));
    }
}
