use crate::*;

#[test]
fn verify_follows_real_nvcc() {
    for release in ["12.8", "13.0"] {
        let bench = Bench::new(release);
        let original = bench.headers();
        let passed = |arguments: &str, code| {
            bench
                .tool("2.43", arguments)
                .arg("--json")
                .exits(code)
                .toolkit()["verification"]["passed"]
                == true
        };
        assert!(!passed("check --verify", 1));
        assert!(passed("apply --dry-run --verify", 0));
        assert_eq!(bench.headers(), original);
        assert!(passed("apply --verify --with link-names", 0));
        assert!(passed("check --verify", 0));
    }
}

#[test]
fn a_compiler_that_is_too_new_keeps_the_patch() {
    let bench = Bench::new("12.0");
    let ran = bench
        .tool("2.43", "apply --verify --ccbin clang++-19")
        .exits(2);
    ran.says("error[unsupported-host-compiler]")
        .says("the patch was kept");
    bench.nvcc("2.43", "-c k.cu").exits(0);
}

#[test]
fn a_patch_that_breaks_a_working_nvcc_is_not_written() {
    let bench = Bench::new("12.8");
    bench.tool("2.43", "generate -o fix.patch").exits(0);
    let original = bench.headers();
    let mut apply = bench.tool("2.36", "apply --patch fix.patch --verify");
    apply
        .env("NVCC_APPEND_FLAGS", "-D__CUDA_HDRFIX_NOEXCEPT=broken")
        .exits(2)
        .says("so it was not written");
    assert_eq!(bench.headers(), original);
}
