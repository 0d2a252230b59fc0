//! The commands that are advised must work for whoever reads them.

use std::os::unix::process::CommandExt;

use crate::stand_ins::Machine;
use crate::*;

#[test]
fn env_sees_the_compiler_that_is_advised_with_it() {
    let machine = Machine::new(16, &[14]);
    let log =
        "/usr/include/c++/16/bits/std_function.h:435:145: error: parameter packs not expanded";
    write(&machine.system.path("log"), log);
    let document = machine.run("tool explain --json log").exits(1).json();
    let advice = document["findings"][0]["commands"][0].as_str().unwrap();
    let following = format!("{advice}; nvcc a.cu; $CXX -D__CUDACC__ -E");
    machine.run(&following).exits(0).says("built with gcc 14");
}

#[test]
fn after_sudo_the_command_that_undoes_a_fix_has_sudo_too() {
    let machine = Machine::new(14, &[]);
    let fixing = format!("SUDO_UID={NOBODY} tool fix");
    let is_root = machine.run("id -u").exits(0).stdout == "0\n";
    let ran = machine.run(&fixing).exits(0).says(" revert --cuda");
    assert_eq!(ran.stdout.contains("    sudo "), is_root, "{}", ran.stdout);
}

#[test]
fn a_toolkits_path_keeps_its_spaces() {
    let system = System::named("my system");
    let log = format!(
        "/usr/include/bits/mathcalls.h(79): error: exception specification is incompatible with that of \
         previous function \"cospi\" (declared at line 9 of {})",
        system.header(H).display()
    );
    write(&system.path("log"), log);
    let mut explaining = tool("explain --sysroot");
    let ran = explaining
        .arg(&system.root)
        .arg(system.path("log"))
        .exits(1);
    ran.says(format!("--cuda '{}'", system.include().display()));
}

#[test]
fn doctor_shows_a_user_without_root_each_way_once() {
    let machine = Machine::new(15, &[]);
    // This machine's own compilers are then too new as well.
    edit(&machine.system.header("host_config.h"), "> 14", "> 7");
    let copied = machine.system.path("bin/cuda-hdrfix");
    copy(&binary(), &copied);
    let mut doctor = machine.run("chmod -R a-w \"$CUDA\" || true; cuda-hdrfix doctor");
    if machine.run("id -u").exits(0).stdout == "0\n" {
        doctor.uid(NOBODY).gid(NOBODY);
    }
    let ran = doctor.run();
    machine.run("chmod -R u+w \"$CUDA\"").exits(0);
    let commands = Vec::from_iter(ran.stdout.lines().filter(|line| line.starts_with("    ")));
    let installs = |line: &&str| line.contains(" install ") || line.contains("conda-forge");
    assert!(commands.iter().any(installs), "{}", ran.output());
    assert!(!ran.stdout.contains(" apply "), "{}", ran.stdout);
    let different = std::collections::BTreeSet::from_iter(&commands);
    assert_eq!(different.len(), commands.len(), "{}", ran.stdout);
}
