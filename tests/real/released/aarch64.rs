//! The aarch64 binary under qemu-user, judged by real nvcc with a cross compiler.

use std::process::Command;

use crate::*;

/// Writes a `g++` that compiles for aarch64 against glibc 2.41.
fn add_cross_compiler(bench: &Bench) {
    let cross = "/usr/aarch64-linux-gnu/include";
    let headers = cache("sysroots/public-2.41-arm64/usr/aarch64-linux-gnu/include");
    script(
        &bench.work.join("arm/g++"),
        &format!(
            "exec aarch64-linux-gnu-g++ -nostdinc -isystem {cross}/c++/12 -isystem {cross}/c++/12/aarch64-linux-gnu \\
            -isystem /usr/lib/gcc-cross/aarch64-linux-gnu/12/include -isystem {} -idirafter {cross} \"$@\"",
            headers.display()
        ),
    );
}

fn emulated(bench: &Bench, arguments: &str) -> Command {
    let binary = cache("aarch64/cuda-hdrfix");
    bench.shell(&format!(
        "qemu-aarch64 {} {arguments} --cuda {}",
        binary.display(),
        bench.cuda.display()
    ))
}

#[test]
fn its_fixes_make_nvcc_compile_for_aarch64_and_revert() {
    for (release, needs) in [
        ("12.0", &["libc-types"][..]),
        ("12.4", &["libc-types"]),
        ("12.8", &[]),
    ] {
        let bench = Bench::new(release);
        add_cross_compiler(&bench);
        // arm_neon.h must not meet a stand-in.
        let guard = "#if defined(__Float32x4_t) || defined(__SVBool_t)\n#error\n#endif\n";
        write(&bench.work.join("k.cu"), KERNEL.to_owned() + guard);
        let build = || {
            bench.shell(
                "nvcc -Wno-deprecated-gpu-targets -ccbin arm/g++ -target-dir x86_64-linux -c k.cu",
            )
        };
        let original = bench.headers();
        assert_ne!(build().run().says("exception specification").code, Some(0));

        let applied = emulated(&bench, "apply --json --ccbin arm/g++").exits(0);
        assert_eq!(applied.functions(), ["cospi", "cospif", "sinpi", "sinpif"]);
        assert_eq!(column(&applied.toolkit()["needs"], "fix"), needs);
        if !needs.is_empty() {
            assert_ne!(build().run().says("__Float32x4_t").code, Some(0));
            emulated(&bench, "apply --with libc-types --ccbin arm/g++").exits(0);
        }
        assert_eq!(build().exits(0).output(), "");
        bench.shell("readelf -h k.o").exits(0).says("AArch64");
        bench.nvcc("2.41", "-c k.cu").exits(0);
        emulated(&bench, "revert").exits(0);
        assert_eq!(bench.headers(), original);
    }
}
