//! How a distribution installs a package, and what it calls its compilers.

#[derive(Clone, Copy, Debug, Default)]
pub struct Distribution {
    pub lineage: Lineage,
    /// Its release. A derivative numbers those its own way, so it has none, and counts as the newest.
    number: Option<u32>,
    is_user_root: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lineage {
    Debian,
    Ubuntu,
    Fedora,
    RedHat,
    Arch,
    Suse,
    Gentoo,
    #[default]
    Other,
}

use Lineage::*;

impl Distribution {
    pub fn new(os_release: &str, is_user_root: bool) -> Self {
        let value = |name: &str| {
            let value = os_release
                .lines()
                .find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
            value.unwrap_or_default().trim().trim_matches(['"', '\''])
        };
        let named = |id| {
            Some(match id {
                "debian" => Debian,
                "ubuntu" => Ubuntu,
                "fedora" => Fedora,
                "rhel" | "centos" | "rocky" | "almalinux" => RedHat,
                "arch" => Arch,
                "suse" | "opensuse" => Suse,
                "gentoo" => Gentoo,
                _ => return None,
            })
        };
        let own = named(value("ID"));
        let number = own.and(value("VERSION_ID").split('.').next());
        Self {
            lineage: own
                .or_else(|| value("ID_LIKE").split(' ').find_map(named))
                .unwrap_or_default(),
            number: number.and_then(|number| number.parse().ok()),
            is_user_root,
        }
    }

    pub fn sudo(self) -> &'static str {
        if self.is_user_root { "" } else { "sudo " }
    }

    pub fn install(self, package: &str) -> Option<String> {
        let command = match self.lineage {
            Debian | Ubuntu => "apt install",
            Fedora | RedHat => "dnf install",
            Arch => "pacman -S",
            Suse => "zypper install",
            Gentoo => "emerge",
            Other => return None,
        };
        Some(format!("{}{command} {package}", self.sudo()))
    }

    /// Its own package of the whole toolkit, if it has one.
    pub fn cuda_package(self) -> Option<&'static str> {
        match self.lineage {
            Debian | Ubuntu if self.has_cuda_12() => Some("nvidia-cuda-toolkit"),
            Ubuntu => Some("cuda-toolkit"),
            Arch => Some("cuda"),
            Gentoo => Some("dev-util/nvidia-cuda-toolkit"),
            _ => None,
        }
    }

    /// Whether that package is of a release before 13.
    pub fn has_cuda_12(self) -> bool {
        self.lineage == Debian || self.lineage == Ubuntu && self.number.is_none_or(|it| it < 26)
    }

    /// The newest of `family` up to `limit` that it is known to package, and that package.
    pub fn compiler_package(self, family: super::Family, limit: u32) -> Option<(u32, String)> {
        let majors = match (family, self.lineage, self.number) {
            (super::Family::Gcc, ..) => return self.gcc_package(limit),
            (_, Debian, Some(..=12)) => &[13, 14, 15, 16, 19][..],
            (_, Debian, Some(13)) => &[17, 18, 19],
            (_, Ubuntu, Some(24)) => &[14, 15, 16, 17, 18, 19],
            (_, Ubuntu, Some(26)) => &[17, 18, 19, 20, 21, 22],
            _ => return None,
        };
        let major = *majors.iter().rfind(|major| **major <= limit)?;
        Some((major, format!("clang-{major}")))
    }

    fn gcc_package(self, limit: u32) -> Option<(u32, String)> {
        let majors = match (self.lineage, self.number) {
            (Ubuntu, Some(26..)) => 11..=15,
            (Ubuntu, Some(..=24)) => 9..=14,
            (Ubuntu, _) => 11..=14,
            (Debian, Some(..=12)) => 11..=12,
            (Debian, Some(13)) | (RedHat, Some(..=9)) => 12..=14,
            (Debian | Gentoo, _) => 12..=15,
            (Fedora, Some(..=41)) => 13..=13,
            (Fedora, Some(42 | 43)) | (Suse, _) => 14..=14,
            (Fedora | RedHat | Arch, _) => 15..=15,
            (Other, _) => return None,
        };
        let major = majors.rev().find(|major| *major <= limit)?;
        Some((major, self.cxx_package(Some(major))?))
    }

    /// The package with the C++ compiler of that gcc, or else of the default one.
    pub fn cxx_package(self, major: Option<u32>) -> Option<String> {
        let (default, numbered) = match self.lineage {
            Debian | Ubuntu => ("g++", "g++-N"),
            Fedora | Suse => ("gcc-c++", "gccN-c++"),
            RedHat => ("gcc-c++", "gcc-toolset-N-gcc-c++"),
            Arch => ("gcc", "gccN"),
            Gentoo => ("sys-devel/gcc", "sys-devel/gcc:N"),
            Other => return None,
        };
        Some(major.map_or(default.to_owned(), |major| {
            numbered.replace('N', &major.to_string())
        }))
    }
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
            12,
            Some("apt install g++-12"),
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
        (
            "ID=rocky\nID_LIKE=\"rhel centos fedora\"\nVERSION_ID=9.6",
            13,
            Some("dnf install gcc-toolset-13-gcc-c++"),
        ),
        ("ID=rhel\nVERSION_ID=10.1", 13, None),
        ("ID=nixos", 14, None),
    ] {
        let system = Distribution::new(os_release, true);
        let package = system.gcc_package(limit);
        assert_eq!(
            package
                .and_then(|(_, name)| system.install(&name))
                .as_deref(),
            expected,
            "{os_release}"
        );
    }
}
