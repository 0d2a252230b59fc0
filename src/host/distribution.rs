//! How this distribution installs an older C++ compiler.

use super::{Root, version};

/// The command for the newest gcc up to `limit` that the distribution is known to package.
pub fn install_gcc(root: &Root, limit: u32) -> Option<String> {
    let release = ["etc/os-release", "usr/lib/os-release"]
        .into_iter()
        .find_map(|file| version::start_of(root, &root.join(file)))?;
    command_for(&release, limit)
}

fn command_for(os_release: &str, limit: u32) -> Option<String> {
    let value = |name: &str| {
        let value = os_release
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        value.unwrap_or_default().trim().trim_matches(['"', '\''])
    };
    // A derivative numbers its releases its own way, so it counts as the newest of its family.
    let number = value("VERSION_ID")
        .split('.')
        .next()
        .and_then(|number| number.parse::<u32>().ok());
    let families = [(value("ID"), number)]
        .into_iter()
        .chain(value("ID_LIKE").split(' ').map(|like| (like, None)));
    let (majors, command) = families.into_iter().find_map(|family| {
        Some(match family {
            ("ubuntu", Some(26..)) => (14..=14, "apt install g++-N"),
            ("ubuntu", _) => (11..=14, "apt install g++-N"),
            ("debian", Some(..=12)) => (11..=12, "apt install g++-N"),
            ("debian", Some(13)) => (12..=14, "apt install g++-N"),
            ("debian", _) => (12..=15, "apt install g++-N"),
            ("fedora", Some(..=41)) => (13..=13, "dnf install gccN-c++"),
            ("fedora", Some(42 | 43)) => (14..=14, "dnf install gccN-c++"),
            ("fedora", _) => (15..=15, "dnf install gccN-c++"),

            ("arch", _) => (15..=15, "pacman -S gccN"),
            ("suse" | "opensuse", _) => (14..=14, "zypper install gccN-c++"),
            ("gentoo", _) => (12..=15, "emerge sys-devel/gcc:N"),
            _ => return None,
        })
    })?;
    let major = majors.rev().find(|major| *major <= limit)?;
    Some(command.replace('N', &major.to_string()))
}

#[test]
fn each_distribution_gets_a_package_that_it_has() {
    for (os_release, limit, expected) in [
        (
            "ID=ubuntu\nVERSION_ID=\"24.04\"",
            12,
            Some("apt install g++-12"),
        ),
        (
            "ID=ubuntu\nVERSION_ID=\"26.04\"",
            14,
            Some("apt install g++-14"),
        ),
        (
            "ID=debian\r\nVERSION_ID=\"13\"\r\n",
            13,
            Some("apt install g++-13"),
        ),
        (
            "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\nVERSION_ID=22",
            12,
            Some("apt install g++-12"),
        ),
        (
            "ID=fedora\nVERSION_ID=43",
            14,
            Some("dnf install gcc14-c++"),
        ),
        ("ID=fedora\nVERSION_ID=44", 14, None),
        ("ID=arch", 15, Some("pacman -S gcc15")),
        ("ID=cachyos\nID_LIKE=arch", 14, None),
        (
            "ID=\"opensuse-tumbleweed\"\nID_LIKE=\"opensuse suse\"",
            14,
            Some("zypper install gcc14-c++"),
        ),
        ("ID=gentoo", 13, Some("emerge sys-devel/gcc:13")),
        ("ID=nixos", 14, None),
    ] {
        assert_eq!(
            command_for(os_release, limit).as_deref(),
            expected,
            "{os_release}"
        );
    }
}
