//! Each rule of the bridge has an example that compiles with it, and fails without it.

use crate::layouts::NVCC;
use crate::*;

#[test]
fn each_rule_is_needed_for_its_example() {
    let rules = snapshot(&project("src/fixes/compiler/bridge/rules")).0;
    assert!(rules.len() >= 10);
    for (name, rule) in sampled(rules, 4) {
        let rule = String::from_utf8(rule).unwrap();
        let (_, rest) = rule.split_once("// Fails without it: CUDA ").unwrap();
        let [release, compiler, dialect] =
            Vec::from_iter(rest.lines().next().unwrap().split(", "))[..]
        else {
            panic!("{}", name.display())
        };
        let bench = Bench::new(release);
        bench.tool("2.41", "apply --with newer-gcc").exits(0);
        let example = rule.lines().filter_map(|line| line.strip_prefix("//   "));
        write(
            &bench.work.join("example.cu"),
            Vec::from_iter(example).join("\n"),
        );
        let compilers = bench.gcc(
            compiler.strip_prefix("gcc ").unwrap().parse().unwrap(),
            "2.41",
        );
        let compile =
            || bench.shell_with(&compilers, &format!("{NVCC} -std={dialect} -c example.cu"));
        compile().exits(0);
        let lines: String = rule
            .split_inclusive('\n')
            .filter(|line| !line.starts_with("//"))
            .collect();
        edit(&bench.crt.join("host_config.h"), &lines, "");
        assert_ne!(
            compile().run().code,
            Some(0),
            "{} is not needed",
            name.display()
        );
    }
}
