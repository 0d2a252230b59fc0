//! Choosing, proving, refusing and reverting, with a stand-in nvcc.
//!
//! The machine's own `/usr/bin/g++-N` is found too, so every test has two newer stand-ins, or none
//! that the tool could choose.

use crate::stand_ins::Machine;
use crate::*;

const FLAG: &str = "--allow-unsupported-compiler";

fn first_command(ran: &Ran) -> String {
    let document = ran.json();
    let holder = document.get("findings").unwrap_or(&document["toolkits"]);
    holder[0]["commands"][0].as_str().unwrap().to_owned()
}

#[test]
fn an_older_gcc_stands_in_and_the_report_says_what_it_does_not_reach() {
    let machine = Machine::new(15, &[14, 13]);
    let original = machine.toolkit();
    let ran = machine
        .run("tool fix")
        .exits(0)
        .says("verified")
        .says("not fixed: builds that tell nvcc to use g++ or c++ or cc");
    ran.says(format!("fix {FLAG}")).says("cuda-hdrfix exec");
    machine
        .run("nvcc a.cu; tool check")
        .exits(0)
        .says("built with gcc 14");
    assert_eq!(machine.fixes(""), [""; 0]);
    machine
        .run("tool doctor")
        .exits(0)
        .says("but not for the builds named above");
    machine
        .run("CUDAHOSTCXX=g++ tool doctor")
        .exits(1)
        .says(FLAG);
    machine
        .run("CUDAHOSTCXX=gone tool doctor")
        .exits(1)
        .says("unset CUDAHOSTCXX");
    machine.run("tool revert").exits(0);
    assert_eq!(machine.toolkit(), original);
}

#[test]
fn the_substitute_stands_down_for_any_gcc_but_those_that_it_was_chosen_for() {
    let machine = Machine::new(15, &[14, 13]);
    machine.fixes("");
    machine.set_default(12, "");
    machine
        .run("nvcc a.cu; tool check")
        .exits(0)
        .says("built with gcc 12");
    machine.set_default(16, "");
    machine.run("nvcc a.cu").exits(1).says("unsupported GNU");
    machine
        .run("tool apply; tool check")
        .exits(1)
        .says("nvcc will still fail: gcc 16");
}

#[test]
fn with_the_flag_the_bridge_comes_first_even_on_a_fixed_toolkit() {
    let (fixed, fresh) = (Machine::new(15, &[14, 13]), Machine::new(15, &[14, 13]));
    fixed.fixes("");
    assert_eq!(fresh.fixes(FLAG), ["noexcept", "newer-gcc"]);
    let ran = fixed
        .run(&format!("tool fix {FLAG}; nvcc a.cu; nvcc -ccbin c++ a.cu"))
        .exits(0)
        .says("built with gcc 15");
    assert!(!ran.output().contains("not fixed"));
    assert_eq!(fixed.toolkit(), fresh.toolkit());
}

#[test]
fn a_substitute_is_the_fallback_where_the_bridge_or_a_supported_default_fails() {
    for (default, options) in [(15, FLAG), (14, "")] {
        let machine = Machine::new(default, &[13]);
        machine.set_default(default, "broken");
        assert_eq!(machine.fixes(options), ["noexcept", "host-compiler"]);
        machine
            .run("nvcc a.cu; tool check")
            .exits(0)
            .says("built with gcc 13");
    }
}

#[test]
fn compilers_whose_libraries_disagree_are_mixed_only_on_the_users_word() {
    for (default, fault) in [(16, ""), (17, "library")] {
        let machine = Machine::new(default, &[14, 13]);
        machine.set_default(default, fault);
        let original = machine.toolkit();
        let refusal = machine
            .run("tool fix --json")
            .exits(2)
            .says("standard library disagrees");
        assert!(first_command(&refusal).contains(FLAG));
        machine
            .run("tool apply --with host-compiler; tool revert")
            .exits(0)
            .says("nvcc will still fail");
        assert_eq!(machine.toolkit(), original);
        assert_eq!(
            machine.fixes("--ccbin g++-14"),
            ["noexcept", "host-compiler"]
        );
    }
    assert_eq!(
        Machine::new(17, &[14, 13]).fixes(""),
        ["noexcept", "host-compiler"]
    );
}

#[test]
fn a_substitute_is_compared_with_every_compiler_of_the_other_files() {
    let machine = Machine::new(15, &[16, 14, 13]);
    machine.install("future", 17, "library");
    let original = machine.toolkit();
    machine
        .run("CXX=g++-16 tool fix")
        .exits(2)
        .says("CXX names gcc 16, whose standard library disagrees with that of gcc 14");
    machine
        .run("CXX=future tool fix")
        .exits(2)
        .says("disagree on the standard types");
    assert_eq!(machine.toolkit(), original);
    machine
        .run("tool fix")
        .exits(0)
        .says("not fixed: C++20 programs whose other C++ files gcc 15 compiles");
    machine.run("CXX=g++-16 tool doctor").exits(1);
}

#[test]
fn a_compiler_that_the_user_names_is_compared_with_that_of_the_other_files() {
    const MIXED: &str = "programs whose other C++ files gcc 16 compiles";
    for (before, naming, cure) in [
        ("", "tool fix --ccbin g++-14", "CXX=$PWD/bin/g++-14"),
        (
            "export NVCC_CCBIN=g++-14;",
            &*format!("tool fix {FLAG}"),
            "unset NVCC_CCBIN",
        ),
        (
            "export CUDAHOSTCXX=g++-14;",
            &*format!("tool fix {FLAG}"),
            "CXX=$PWD/bin/g++-14",
        ),
    ] {
        let machine = Machine::new(16, &[14, 13]);
        machine.install("gcc-14", 14, "");
        let run = |commands: &str| machine.run(&format!("{before} {commands}"));
        let cure = cure.replace("$PWD", machine.system.root.to_str().unwrap());
        run(naming).exits(0).says(MIXED).says(&cure);
        let command = first_command(&run("tool doctor --json").exits(1).says(MIXED));
        assert!(command.ends_with(&cure), "{command}");
        run(&format!("{command}; tool doctor")).exits(0);
        run("tool exec -- sh -c 'c++; nvcc a.cu'")
            .exits(0)
            .says("gcc 14\nbuilt with gcc 14");
    }
}

#[test]
fn no_advice_gives_nvcc_alone_an_older_gcc_than_16() {
    let machine = Machine::new(16, &[14, 13]);
    let log = "/usr/include/c++/16/bits/std_function.h:435:145: error: parameter packs not expanded with '...':";
    write(&machine.system.path("build.log"), log);
    for (shell, asking) in [
        ("true", "cuda-hdrfix explain --json build.log"),
        ("export NVCC_CCBIN=g++", "tool fix --json"),
    ] {
        let document = machine.run(&format!("{shell}; {asking}")).run().json();
        let holder = document.get("findings").unwrap_or(&document["toolkits"]);
        let commands = holder[0]["commands"].as_array().unwrap().iter();
        let older = Vec::from_iter(
            commands
                .filter_map(|command| command.as_str())
                .filter(|command| command.contains("g++-1")),
        );
        assert!(!older.is_empty(), "{document}");
        for command in older.iter().filter(|command| !command.contains("install")) {
            assert!(command.contains("hdrfix exec") || command.contains("hdrfix env"));
        }
    }
}

#[test]
fn a_named_default_leaves_an_explicit_gcc_its_meaning() {
    let machine = Machine::new(13, &[]);
    machine.install("clang++", 18, "");
    machine
        .run("tool fix --ccbin clang++; nvcc a.cu")
        .exits(0)
        .says("built with clang 18");
    for build in ["nvcc -ccbin gcc a.cu", "NVCC_CCBIN=g++ nvcc a.cu"] {
        machine.run(build).exits(0).says("built with gcc 13");
    }
    machine
        .run("tool revert")
        .exits(0)
        .says("rm -r CMakeFiles/");
}

#[test]
fn a_clang_past_the_limit_gets_advice_on_clang() {
    let machine = Machine::new(14, &[]);
    machine.install("clang++", 21, "");
    machine.install("clang++-19", 19, "");
    let refusal = machine
        .run("tool fix --json --ccbin clang++")
        .exits(2)
        .says("clang 21 is too new");
    let commands = refusal.json()["toolkits"][0]["commands"].to_string();
    assert!(
        !commands.contains("gcc") && !commands.contains(" g++"),
        "{commands}"
    );
    machine
        .run(&format!("{}; nvcc a.cu", first_command(&refusal)))
        .exits(0)
        .says("built with clang 19");
}

#[test]
fn clangs_limit_holds_where_a_package_has_deleted_its_message() {
    let machine = Machine::new(14, &[]);
    machine.install("clang++", 21, "");
    let header = machine.system.path(CUDA).join("include/crt/host_config.h");
    edit(&header, "#error -- unsupported clang version!", "");
    machine
        .run("tool fix --ccbin clang++")
        .exits(2)
        .says("clang 21 is too new");
}

#[test]
fn the_loss_of_any_file_of_any_fix_is_seen_and_mended() {
    for options in ["", FLAG, "--ccbin g++-13"] {
        let machine = Machine::new(15, &[14, 13]);
        let (cuda, original) = (machine.system.path(CUDA), machine.toolkit());
        machine.fixes(options);
        let fixed = machine.toolkit();
        let changed = fixed.0.iter().filter(|(name, bytes)| {
            cuda.join(name).is_file() && original.0.get(*name) != Some(bytes)
        });
        let names = Vec::from_iter(changed.map(|(name, _)| name));
        let lose = |name: &PathBuf| match original.0.get(name) {
            Some(bytes) => write(&cuda.join(name), bytes),
            None => std::fs::remove_file(cuda.join(name)).unwrap(),
        };
        assert!(names.len() >= 6);
        for name in &names {
            lose(name);
            machine.run("tool check").exits(1);
            machine.run("tool apply; tool check").exits(0);
            assert_eq!(machine.toolkit(), fixed, "{options} {}", name.display());
        }
        // An upgrade replaces all of CUDA's own files, and the hook runs no compiler.
        names
            .into_iter()
            .filter(|name| original.0.contains_key(*name))
            .for_each(lose);
        machine.run("tool apply --config absent").exits(0);
        assert_eq!(machine.toolkit(), fixed, "{options}");
        machine
            .run("tool revert; tool apply --config absent")
            .exits(0);
        assert!(!cuda.join("bin/nvcc.hdrfix").exists());
    }
}

#[test]
fn scripts_that_have_lost_their_execute_bit_are_seen_and_mended() {
    let machine = Machine::new(15, &[14, 13]);
    let lose = "chmod a-x $CUDA/bin/nvcc.hdrfix/*";
    for (folder, mend) in [
        ("CUDA=twin", "CUDA=$original tool fix --into twin"),
        ("true", "tool apply"),
        ("true", "tool fix"),
    ] {
        let run = |commands: &str| machine.run(&format!("original=$CUDA; {folder}; {commands}"));
        run(&mend.replace("apply", "fix")).exits(0);
        run(&format!("{lose}; tool check"))
            .exits(1)
            .says("outdated");
        run("tool apply --dry-run").exits(0).says("new mode 100755");
        run(&format!("({mend}); tool check; $CUDA/bin/nvcc a.cu"))
            .exits(0)
            .says("built with gcc 14");
    }
}

#[test]
fn a_twin_keeps_its_consent_and_knows_when_it_is_stale() {
    let machine = Machine::new(15, &[]);
    let (cuda, original) = (machine.system.path(CUDA), machine.toolkit());
    machine
        .run(&format!("tool fix {FLAG} --into twin; twin/bin/nvcc a.cu"))
        .exits(0);
    assert!(text(&machine.system.path("twin/include/cuda_runtime.h")).contains(FLAG));
    assert_eq!(machine.toolkit(), original);

    write(&cuda.join("include/cudnn.h"), "");
    let stale = machine.run("CUDA=twin tool check --json").exits(1);
    assert!(first_command(&stale).contains(FLAG));
    let build = "PATH=$PWD/twin/bin:$PATH cuda-hdrfix explain -- sh -c 'echo a.cu:1:10: fatal error: cudnn.h: No such file or directory; exit 1'";
    machine
        .run(build)
        .exits(1)
        .says("this copy lacks")
        .says("--into");
    machine
        .run("CUDA=twin; tool fix; tool check; ls twin/include; twin/bin/nvcc a.cu")
        .exits(0)
        .says("cudnn.h")
        .says("built with gcc 15");

    std::fs::remove_dir_all(cuda).unwrap();
    machine.run("CUDA=twin tool check").exits(1).says("is gone");
}

#[test]
fn exec_gives_the_whole_build_one_compiler_and_prefers_the_users() {
    let machine = Machine::new(16, &[14, 13]);
    let show = "sh -c 'for name in gcc g++ cc c++ $CC $CXX $CUDAHOSTCXX; do $name; done | uniq; nvcc -ccbin c++ a.cu'";
    let ran = machine.run(&format!("tool exec -- {show}")).exits(0);
    assert_eq!(
        (&*ran.stdout, ran.stderr.lines().count()),
        ("gcc 14\nbuilt with gcc 14\n", 1)
    );
    machine
        .run("CXX='ccache g++-13 -m64' tool exec -- sh -c 'echo $CXX; cc'")
        .exits(0)
        .says("ccache /")
        .says("/compiler/g++ -m64\ngcc 13\n");
    machine
        .run("tool exec -- nvcc -ccbin $PWD/bin/g++ a.cu")
        .exits(1)
        .says("the command names it");
    machine
        .run(&format!("tool exec {FLAG} -- sh -c 'cc; env'"))
        .exits(0)
        .says("gcc 16")
        .says("TORCH_DONT_CHECK_COMPILER_ABI=1");
    let twice = "eval \"$(tool env)\"; env >once; eval \"$(tool env)\"; env >twice; cmp once twice; tool check";
    machine.run(twice).exits(0);
}

#[test]
fn pytorchs_own_limit_is_foreseen() {
    let machine = Machine::new(15, &[14, 13]);
    let torch = machine.system.path("lib/python3.12/site-packages/torch");
    script(&machine.system.path("bin/python"), "exit 1");
    write(&machine.system.path("pyvenv.cfg"), "");
    write(&torch.join("version.py"), "cuda = '12.8'");
    write(
        &torch.join("utils/cpp_extension.py"),
        "CUDA_GCC_VERSIONS = {\n    '12.8': ((6, 0, 0), (15, 0)),\n}",
    );
    machine
        .run(&format!("tool fix {FLAG}"))
        .exits(0)
        .says("too new for this PyTorch, which takes up to 14");
    let doctor = machine.run("tool doctor --json").exits(1);
    machine
        .run(&format!("{}; tool doctor", first_command(&doctor)))
        .exits(0);
}

#[test]
fn the_first_command_that_explain_offers_cures_the_build() {
    let hidden = "sh -c 'nvcc a.cu >log || { echo configure: error: CUDA does not work; exit 1; }'";
    for (default, before, build) in [
        (15, "true", "nvcc a.cu"),
        (16, "true", "nvcc a.cu"),
        (15, "true", "nvcc -ccbin g++ a.cu"),
        (15, "tool fix", "sh ./build"),
        (15, "tool fix --into ~/cuda-fixed", "nvcc a.cu"),
        (16, "true", hidden),
    ] {
        let machine = Machine::new(default, &[14, 13]);
        write(&machine.system.path("build"), "nvcc -ccbin c++ a.cu");
        machine.run(before).exits(0);
        let explained = machine
            .run(&format!("cuda-hdrfix explain --json -- {build}"))
            .exits(1);
        machine
            .run(&format!("{}; {build}", first_command(&explained)))
            .exits(0);
    }
}

#[test]
fn exec_heeds_pytorchs_own_limit_on_gcc() {
    let machine = Machine::new(14, &[13]);
    let torch = machine.system.path("lib/python3.12/site-packages/torch");
    write(&machine.system.path("pyvenv.cfg"), "");
    write(&torch.join("version.py"), "cuda = '12.8'");
    let showing = "c++ -D__CUDACC__ -E; echo \"waiver $TORCH_DONT_CHECK_COMPILER_ABI.\"";
    script(&machine.system.path("bin/python"), showing);
    write(&machine.system.path("other"), showing);
    for (refused, command, expected) in [
        (14, "python", "gcc 13\nwaiver ."),
        (7, "python", "gcc 14\nwaiver 1."),
        (14, "sh other", "gcc 14\nwaiver ."),
    ] {
        let table = format!("CUDA_GCC_VERSIONS = {{\n'12.8': ((6, 0, 0), ({refused}, 0)),\n}}");
        write(&torch.join("utils/cpp_extension.py"), table);
        machine
            .run(&format!("tool exec -- {command}"))
            .exits(0)
            .says(expected);
    }
}
