use crate::*;

fn completes_every_edit(release: &str, selected: impl Fn(&str) -> bool) {
    let bench = Bench::new(release);
    let header = bench.crt.join(H);
    let original = text(&header);
    for (name, lines) in hand_edits().into_iter().filter(|(name, _)| selected(name)) {
        println!("{name}");
        write(&header, &original);
        sed(&header, &lines);
        let edited = bench.headers();
        bench
            .tool("2.43", "check")
            .exits(1)
            .says("only some of CUDA's declarations");
        bench.tool("2.43", "apply").exits(0);
        bench.compiles_on_every_glibc();
        bench.tool("2.43", "revert").exits(0);
        assert_eq!(bench.headers(), edited);
    }
}

#[test]
fn edits_to_cuda_12_are_completed() {
    completes_every_edit("12.8", |_| true);
}

#[test]
fn edits_to_cuda_13_are_completed() {
    completes_every_edit("13.0", |name| {
        name.contains("rsqrt") || ["mixed", "nested pair", "float overloads"].contains(&name)
    });
}

#[test]
fn a_sed_line_run_twice_is_damage() {
    let bench = Bench::new("12.8");
    for _ in 0..2 {
        edit(
            &bench.crt.join(H),
            "cospi(double x)",
            "cospi(double x) noexcept (true)",
        );
    }
    let damaged = bench.headers();
    assert_ne!(bench.nvcc("2.36", "-c k.cu").run().code, Some(0));
    bench
        .tool("2.43", "check")
        .exits(1)
        .says("damaged")
        .says("math_functions.h:2601");
    bench
        .tool("2.43", "apply")
        .exits(2)
        .says("math_functions.h:2601");
    assert_eq!(bench.headers(), damaged);
}

#[test]
fn real_headers_as_people_save_them_compile_and_revert() {
    let bench = Bench::new("12.8");
    for name in [H, HPP] {
        let crlf = text(&bench.crt.join(name)).trim_end().replace('\n', "\r\n");
        write(
            &bench.crt.join(name),
            [b"\xef\xbb\xbf/* caf\xe9 */\r\n", crlf.as_bytes()].concat(),
        );
    }
    let saved = bench.headers();
    assert_eq!(
        bench.tool("2.43", "apply --json").exits(0).functions(),
        ALL_SIX
    );
    bench.compiles_on_every_glibc();
    bench.tool("2.43", "revert").exits(0);
    assert_eq!(bench.headers(), saved);
}
