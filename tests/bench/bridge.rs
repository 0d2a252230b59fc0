//! The bridge's own share of a compile: the time of its scripts, less that of the front ends that they run for nvcc.

use std::path::Path;

use crate::command;
use crate::support::*;

/// Each with its source package, if any, and its options. `$PYTORCH` has CUDA's libraries too.
const FILES: [(&str, &str, &str); 6] = [
    ("an empty kernel", "", "../k.cu"),
    (
        "Thrust's sort, as C++20",
        "",
        "-std=c++20 --extended-lambda $CORPUS/thrust.cu",
    ),
    (
        "mumaxplus, `straintensor.cu`",
        "mumaxplus-1.2.2",
        "-DFP_PRECISION=SINGLE -Isrc/{core,cudautil,linsolver,physics} -I$PYTORCH/nvidia/{cufft,curand}/include src/physics/straintensor.cu",
    ),
    (
        "DeePMD-kit, `prod_virial.cu`",
        "deepmd_kit-3.2.0",
        "-DGOOGLE_CUDA -Isource/lib/include source/lib/src/gpu/prod_virial.cu",
    ),
    (
        "llama.cpp, `softmax.cu`",
        "llama_cpp_python-0.3.38",
        "--extended-lambda -Ivendor/llama.cpp/ggml/{include,src} -I$PYTORCH/nvidia/cublas/include vendor/llama.cpp/ggml/src/ggml-cuda/softmax.cu",
    ),
    (
        "mmcv, a PyTorch extension, `nms_cuda.cu`",
        "mmcv-2.2.0",
        "--expt-relaxed-constexpr -DMMCV_WITH_CUDA -Immcv/ops/csrc/common{,/cuda} -I$PYTORCH/{torch,nvidia/cu{blas,sparse,solver}}/include \
         mmcv/ops/csrc/pytorch/cuda/nms_cuda.cu",
    ),
];

/// Appends a program's wall and processor time to the log of that name.
fn timed(path: &Path, log: &Path, program: &str) {
    let timed = format!(
        "exec /usr/bin/time -a -o {} -f '%e %U %S' {program} \"$@\"",
        log.display()
    );
    // With that option, a front end answers the scripts' own questions.
    script(
        path,
        &format!("case $* in *--brief_diagnostics*) exec {program} \"$@\" ;; esac\n{timed}"),
    );
}

/// The sums of the wall time and the processor time in a log, which is then removed.
fn taken(log: &Path) -> [f64; 2] {
    let numbers = Vec::from_iter(
        text(log)
            .split_whitespace()
            .map(|word| word.parse::<f64>().unwrap()),
    );
    std::fs::remove_file(log).unwrap();
    let wall: f64 = numbers.iter().step_by(3).sum();
    [wall, numbers.iter().sum::<f64>() - wall]
}

/// On a copy of CUDA 12.8 with gcc 16. Its files are hard links, so none is written in place.
pub fn print_shares(tool: &str, work: &Path) {
    let toolkit = work.join("bridged");
    command("cp", "-alT", &[&project("target/real/cuda/12.8"), &toolkit]).exits(0);
    command(tool, "apply --with newer-gcc --cuda", &[&toolkit]).exits(0);
    let [whole, scripts, front_ends] =
        ["whole", "scripts", "front-ends"].map(|name| work.join(name));
    for name in ["nvvm/bin/cicc", "bin/cudafe++"] {
        let (path, real) = (toolkit.join(name), toolkit.join(format!("{name}-real")));
        std::fs::rename(&path, &real).unwrap();
        timed(&path, &front_ends, real.to_str().unwrap());
    }
    let (nvcc, prefix) = (work.join("timed-build"), work.join("prefix"));
    timed(&nvcc, &whole, toolkit.join("bin/nvcc").to_str().unwrap());
    timed(&prefix, &scripts, "");
    println!(
        "\n| file | compile | share of wall time | share of processor time |\n|---|---|---|---|"
    );
    for (name, package, options) in FILES {
        let folder = tempfile::tempdir_in(work).unwrap();
        if !package.is_empty() {
            let archive = project(&format!("target/real/projects/{package}/source.tar.gz"));
            command("tar", "--strip-components=1 -xf", &[&archive])
                .current_dir(&folder)
                .exits(0);
        }
        let compile = format!(
            "$0 -ccbin $2 --cicc-prefix $1 --cudafe-prefix $1 -arch=sm_80 -O3 -c -o /dev/null {options}"
        );
        isolated("bash")
            .args(["-c", &compile])
            .args([
                &nvcc,
                &prefix,
                &project("target/real/gcc/16/bin/x86_64-conda-linux-gnu-g++"),
            ])
            .env("CORPUS", project("testdata/corpus"))
            .env("PYTORCH", project("target/real/pytorch"))
            .current_dir(&folder)
            .exits(0);
        let [whole, scripts, front_ends] = [&whole, &scripts, &front_ends].map(|log| taken(log));
        let [wall, processor] =
            [0, 1].map(|kind| 100.0 * (scripts[kind] - front_ends[kind]) / whole[kind]);
        println!(
            "| {name} | {:.1} s | {wall:.0}% | {processor:.0}% |",
            whole[0]
        );
    }
}
