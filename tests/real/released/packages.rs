//! The life cycle of the three packages, under their real package managers in a chroot.

use std::fs;
use std::path::{Path, PathBuf};

use crate::*;

const CUDA: &str = "usr/local/cuda-12";

#[derive(Clone, Copy, PartialEq)]
enum Manager {
    Dpkg,
    Rpm,
    Pacman,
}

struct Machine {
    manager: Manager,
    root: PathBuf,
    folder: tempfile::TempDir,
}

fn lay_out_system(root: &Path) {
    isolated("cp")
        .arg("-a")
        .arg(cache("systems/packagers"))
        .arg(root)
        .exits(0);
    fs::create_dir_all(root.join("var/lib/pacman")).unwrap();
}

impl Machine {
    /// With these files in /packages: `tool`, `cuda-1` (12.8), `cuda-2` (13.2), `libc-1` (2.41) and `libc-2` (2.43).
    fn new(manager: Manager) -> Self {
        let folder = scratch();
        let machine = Self {
            manager,
            root: folder.path().join("root"),
            folder,
        };
        lay_out_system(&machine.root);
        write(
            &machine.root.join("etc/pacman.conf"),
            "[options]\nArchitecture = auto\nSigLevel = Never\n",
        );
        copy(&artifact(machine.extension()), &machine.file("tool"));

        for (version, headers) in [(1, "headers/12.8.93"), (2, "cuda/13.2")] {
            machine.pack("cuda", version, |files| {
                copy(
                    &cache(headers).join("include/crt"),
                    &files.join(CUDA).join("include/crt"),
                )
            });
        }
        for (version, glibc) in [(1, "2.41"), (2, "2.43")] {
            machine.pack("libc", version, |files| {
                machine.lay_out_libc(glibc, &files.join("usr/include"))
            });
        }
        machine
    }

    /// Multiarch for Debian, and flat for the others.
    fn lay_out_libc(&self, glibc: &str, include: &Path) {
        let from = sysroot(glibc).join("usr/include");
        let own = if self.manager == Manager::Dpkg {
            include.join("x86_64-linux-gnu")
        } else {
            include.to_owned()
        };
        for name in ["bits", "sys", "gnu"] {
            let source = [from.join("x86_64-linux-gnu").join(name), from.join(name)]
                .into_iter()
                .find(|source| source.exists());
            copy(&source.unwrap(), &own.join(name));
        }
        for name in ["math.h", "features.h", "features-time64.h", "stdc-predef.h"] {
            copy(&from.join(name), &include.join(name));
        }
    }

    fn extension(&self) -> &str {
        match self.manager {
            Manager::Dpkg => ".deb",
            Manager::Rpm => ".rpm",
            Manager::Pacman => ".pkg.tar.zst",
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.root
            .join(format!("packages/{name}{}", self.extension()))
    }

    fn pack(&self, name: &str, version: u32, fill: impl Fn(&Path)) {
        let work = self.folder.path().join(format!("{name}-{version}"));
        fill(&work.join("files"));
        let (description, text, build) = match self.manager {
            Manager::Dpkg => (
                "files/DEBIAN/control",
                format!(
                    "Package: dummy-{name}\nVersion: {version}\nArchitecture: all\nMaintainer: none\nDescription: dummy\n"
                ),
                r#"(cd files && find usr -type f -exec md5sum {} + >DEBIAN/md5sums); dpkg-deb -Znone --build files "$0""#,
            ),
            Manager::Rpm => (
                "spec",
                format!(
                    "Name: dummy-{name}\nVersion: {version}\nRelease: 1\nSummary: dummy\nLicense: none\nBuildArch: noarch\n%description\n%install\ncp -a %{{_topdir}}/files/. %{{buildroot}}\n%files\n/usr/*/*\n"
                ),
                r#"rpmbuild -bb --define "_topdir $PWD" --define "_dbpath $PWD/database" spec; cp RPMS/*/*.rpm "$0""#,
            ),
            Manager::Pacman => (
                "files/.PKGINFO",
                format!("pkgname = dummy-{name}\npkgver = {version}-1\narch = any\n"),
                r#"cd files; bsdtar -czf .MTREE --format=mtree --options=sha256 usr; bsdtar --zstd -cf "$0" .PKGINFO .MTREE usr"#,
            ),
        };
        write(&work.join(description), text);
        isolated("sh")
            .args(["-ec", build])
            .arg(self.file(&format!("{name}-{version}")))
            .current_dir(work)
            .exits(0);
    }

    /// The lines that the hooks print. The transaction itself must succeed.
    fn transact(&self, command: &str) -> Vec<String> {
        let output = inside(&self.root, command).exits(0).output();
        output
            .lines()
            .filter(|line| {
                line.starts_with("cuda-hdrfix:")
                    || line.starts_with("warning: cuda-hdrfix could")
                    || line.starts_with("error")
            })
            .map(str::to_owned)
            .collect()
    }

    fn install(&self, names: &str) -> Vec<String> {
        let command = match self.manager {
            Manager::Dpkg => "dpkg -i",
            // Debian's own programs are not in the databases of these two.
            Manager::Rpm => "rpm -U --nodeps --replacepkgs --oldpackage",
            Manager::Pacman => "pacman -Udd --noconfirm",
        };
        self.install_with(command, names)
    }

    fn install_with(&self, command: &str, names: &str) -> Vec<String> {
        let files: Vec<String> = names
            .split(' ')
            .map(|name| format!("/packages/{name}{}", self.extension()))
            .collect();
        self.transact(&format!("{command} {}", files.join(" ")))
    }

    fn remove(&self, name: &str) -> Vec<String> {
        let command = match self.manager {
            Manager::Dpkg => "dpkg -r",
            Manager::Rpm => "rpm -e",
            Manager::Pacman => "pacman -R --noconfirm",
        };
        self.transact(&format!("{command} {name}"))
    }

    fn crt(&self) -> PathBuf {
        self.root.join(CUDA).join("include/crt")
    }

    fn patched_functions(&self) -> usize {
        text(&self.crt().join(HPP))
            .lines()
            .filter(|line| line.starts_with("__func__") && line.contains("HDRFIX"))
            .count()
    }
}

#[track_caller]
fn one_line(lines: Vec<String>, words: &str) {
    assert!(lines.len() == 1 && lines[0].contains(words), "{lines:?}");
}

#[track_caller]
fn silent(lines: Vec<String>) {
    assert_eq!(lines, [""; 0]);
}

fn life_cycle(manager: Manager) {
    let machine = Machine::new(manager);
    let pristine = snapshot(&cache("headers/12.8.93/include/crt"));

    // The tool first, then CUDA with no libc headers, then those.
    silent(machine.install("tool"));
    inside(&machine.root, "cd /usr/share; ls zsh/*/_cuda-hdrfix fish/*/cuda-hdrfix.fish bash-completion/*/cuda-hdrfix; zcat man/man1/cuda-hdrfix.1.gz").exits(0).says("SYNOPSIS");
    inside(
        &machine.root,
        "grep -h ^======== /usr/share/*/cuda-hdrfix/LICENSE-CRATES",
    )
    .exits(0)
    .says("tree-sitter v");
    silent(machine.install("cuda-1"));
    one_line(machine.install("libc-1"), "patched CUDA");
    assert_eq!(machine.patched_functions(), 4);

    one_line(machine.install("cuda-1"), "for glibc 2.41");
    one_line(machine.install("libc-2"), "for glibc 2.43 (rsqrt, rsqrtf)");
    assert_eq!(machine.patched_functions(), 6);
    let (verify, shown) = match manager {
        Manager::Dpkg => ("dpkg --verify", "??5??????"),
        Manager::Rpm => ("rpm -V --nodeps", "S.5....T."),
        Manager::Pacman => ("pacman -Qkk", "math_functions.h (SHA256 checksum mismatch)"),
    };
    inside(&machine.root, &format!("{verify} dummy-cuda"))
        .run()
        .says(shown);

    // An upgrade of the tool is no removal, which would print a line.
    silent(match manager {
        // Only this form runs the old version's scripts, as an upgrade does.
        Manager::Rpm => machine.transact("rpm --reinstall --nodeps /packages/tool.rpm"),
        _ => machine.install("tool"),
    });
    silent(machine.install("cuda-2"));
    assert_eq!(
        snapshot(&machine.crt()),
        snapshot(&cache("cuda/13.2/include/crt"))
    );
    one_line(machine.install("cuda-1"), "patched CUDA");
    silent(machine.remove("dummy-cuda"));
    assert!(!machine.root.join(CUDA).exists());

    one_line(machine.install("cuda-1"), "patched CUDA");
    let patched = snapshot(&machine.crt());
    one_line(machine.remove("cuda-hdrfix"), "run: cuda-hdrfix revert");
    assert_eq!(snapshot(&machine.crt()), patched);
    silent(machine.install("tool"));
    inside(&machine.root, "cuda-hdrfix revert").exits(0);
    silent(machine.remove("cuda-hdrfix"));
    assert_eq!(snapshot(&machine.crt()), pristine);
    one_line(machine.install("tool"), "patched CUDA");
    assert_eq!(machine.patched_functions(), 6);

    let opt_out = machine.root.join("etc/cuda-hdrfix/no-hooks");
    write(&opt_out, "");
    silent(machine.install("cuda-1"));
    assert_eq!(snapshot(&machine.crt()), pristine);
    fs::remove_file(opt_out).unwrap();

    // A failure warns, and neither installing nor removing is blocked.
    machine.install("libc-2");
    edit(&machine.crt().join(H), "format 1", "format 9");
    let lines = machine.install("libc-1");
    let is_warning = |line: &String| line.starts_with("warning: cuda-hdrfix could not");
    assert!(lines.iter().any(is_warning), "{lines:?}");
    machine.remove("cuda-hdrfix");
    assert!(!machine.root.join("usr/bin/cuda-hdrfix").exists());
}

#[test]
fn dpkg_life_cycle() {
    life_cycle(Manager::Dpkg);
}

#[test]
fn rpm_life_cycle() {
    life_cycle(Manager::Rpm);
}

#[test]
fn pacman_life_cycle() {
    life_cycle(Manager::Pacman);
}

#[test]
fn dpkg_leaves_the_host_alone_when_installing_into_another_root() {
    let host = Machine::new(Manager::Dpkg);
    host.install("libc-2 cuda-1");
    let before = snapshot(&host.crt());
    let dpkg = "mkdir -p /other/var/lib/dpkg; dpkg --root /other --force-script-chrootless,depends";
    one_line(
        host.install_with(&format!("{dpkg} -i"), "tool libc-1 cuda-1"),
        "patched CUDA in /other/",
    );
    one_line(
        host.transact(&format!("{dpkg} -r cuda-hdrfix")),
        "keep their fixes",
    );
    assert_eq!(snapshot(&host.crt()), before);
}

#[test]
fn rpm_and_pacman_leave_the_host_alone_when_installing_into_another_root() {
    for (manager, install, remove) in [
        (
            Manager::Rpm,
            "rpm --root /other -U --nodeps",
            "rpm --root /other -e",
        ),
        (
            Manager::Pacman,
            "pacman --root /other -Udd --noconfirm",
            "pacman --root /other -R --noconfirm",
        ),
    ] {
        let host = Machine::new(manager);
        // These two run scripts in a chroot, so the other root needs a shell.
        let other = host.root.join("other");
        lay_out_system(&other);
        // A root that is still being filled has no devices yet.
        fs::remove_file(other.join("dev/null")).unwrap();
        host.install("libc-2 cuda-1");
        let pristine = snapshot(&host.crt());

        one_line(
            host.install_with(install, "tool libc-1 cuda-1"),
            "for glibc 2.41",
        );
        let others_crt = other.join(CUDA).join("include/crt");
        assert_ne!(snapshot(&others_crt), pristine);
        assert_eq!(snapshot(&host.crt()), pristine);

        one_line(
            host.transact(&format!("{remove} cuda-hdrfix")),
            "keep their fixes",
        );
        assert_ne!(snapshot(&others_crt), pristine);
        assert_eq!(snapshot(&host.crt()), pristine);
    }
}

#[test]
fn hooks_bring_back_the_chosen_fixes_and_follow_gcc() {
    for manager in [Manager::Dpkg, Manager::Rpm, Manager::Pacman] {
        let machine = Machine::new(manager);
        machine.pack("cuda", 3, |files| {
            write(
                &files.join(CUDA).join("include/cuda.h"),
                "#define CUDA_VERSION 12080\n",
            );
            copy(
                &cache("headers/12.8.93/include/crt"),
                &files.join(CUDA).join("include/crt"),
            );
            copy(
                &cache("cuda/13.0/bin/nvcc.profile"),
                &files.join(CUDA).join("bin/nvcc.profile"),
            );
        });
        for (name, version, programs) in [
            ("gcc", 14, "gcc g++"),
            ("gcc", 15, "gcc g++"),
            ("old", 13, "gcc-13 g++-13"),
            ("new", 12, "gcc-12 g++-12"),
        ] {
            machine.pack(name, version, |files| {
                write(
                    &files.join(format!("usr/lib/gcc/x86_64-linux-gnu/{version}/crtbegin.o")),
                    "",
                );
                programs
                    .split(' ')
                    .for_each(|program| script(&files.join("usr/bin").join(program), "true"));
            });
        }
        let config = "# Chosen by hand.\r\nwith host-compiler\r\nwith newer-gcc";
        let own = machine.root.join(CUDA).join("bin/nvcc.hdrfix");
        machine.install("tool libc-2 gcc-14 old-13 new-12");
        write(&machine.root.join("etc/cuda-hdrfix/hooks.conf"), config);
        one_line(machine.install("cuda-3"), "(noexcept, newer-gcc)");
        // The profile's lines that both fixes need move to the first, so both change.
        one_line(machine.install("gcc-15"), "(host-compiler, newer-gcc)");
        assert!(text(&own.join("gcc")).contains("c_program=/usr/bin/gcc-13\n"));
        // From here on, it is the toolkit that remembers its fixes.
        write(
            &machine.root.join("etc/cuda-hdrfix/hooks.conf"),
            "with host-compiler",
        );
        one_line(
            machine.install("cuda-3"),
            "(noexcept, host-compiler, newer-gcc)",
        );
        one_line(machine.remove("dummy-old"), "(host-compiler)");
        assert!(text(&own.join("gcc")).contains("c_program=/usr/bin/gcc-12\n"));
        one_line(machine.remove("cuda-hdrfix"), "keep their fixes");
        assert!(own.join("gcc").exists());
    }
}
