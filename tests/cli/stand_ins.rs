//! The miniature system with a stand-in nvcc and stand-in compilers, on which `fix` runs in moments.

use crate::*;

pub struct Machine {
    pub system: System,
}

impl Machine {
    /// The toolkit takes gcc up to 14. Each of `others` is installed as `g++-N`.
    pub fn new(default: u32, others: &[u32]) -> Self {
        let machine = Self {
            system: System::new(),
        };
        let (cuda, sources) = (machine.system.path(CUDA), project("testdata/stand-ins"));
        write(
            &cuda.join("bin/nvcc.profile"),
            "TOP = $(_HERE_)/..\nINCLUDES += \"-I$(TOP)/include\"\n",
        );
        write(&cuda.join("include/cuda_runtime.h"), "");
        write(&machine.system.path("home/.keep"), "");
        write(&machine.system.path("bin/.keep"), "");
        isolated("cc")
            .arg(format!("-DSCRIPT={:?}", sources.join("nvcc.sh")))
            .args([
                sources.join("launcher.c"),
                "-o".into(),
                cuda.join("bin/nvcc"),
            ])
            .exits(0);
        machine.set_default(default, "");
        for major in others {
            machine.install(&format!("g++-{major}"), *major, "");
        }
        machine
    }

    pub fn set_default(&self, major: u32, fault: &str) {
        for name in ["gcc", "g++", "cc", "c++"] {
            self.install(name, major, fault);
        }
    }

    /// `fault` is empty, `broken`, or `library` for one whose standard types differ.
    pub fn install(&self, name: &str, major: u32, fault: &str) {
        let (family, root) = (
            if name.contains("clang") {
                "clang"
            } else {
                "gcc"
            },
            self.system.root.display(),
        );
        let body = text(&project("testdata/stand-ins/compiler.sh"));
        script(
            &self.system.path("bin").join(name),
            &format!("family={family} major={major} system='{root}' fault={fault}\n{body}"),
        );
    }

    pub fn run(&self, commands: &str) -> Command {
        let folders = [
            self.system.path(CUDA).join("bin"),
            self.system.path("bin"),
            binary().with_file_name(""),
        ];
        let path = std::env::join_paths(
            folders
                .into_iter()
                .chain(["/usr/bin".into(), "/bin".into()]),
        )
        .unwrap();
        let mut shell = isolated("sh");
        let tool = format!(
            "tool() {{ '{}' --cuda \"$CUDA\" \"$@\"; }}",
            binary().display()
        );
        shell
            .args(["-ec", &format!("{tool}\n{commands}")])
            .current_dir(&self.system.root);
        shell
            .env("PATH", path)
            .env("HOME", self.system.path("home"))
            .env("CUDA", self.system.path(CUDA));
        shell
    }

    pub fn toolkit(&self) -> Snapshot {
        snapshot(&self.system.path(CUDA))
    }

    /// Without those that the real machine's own clang may add.
    #[track_caller]
    pub fn fixes(&self, options: &str) -> Vec<String> {
        let mut fixes = column(
            &self
                .run(&format!("tool fix --json {options}"))
                .exits(0)
                .toolkit()["fixes"],
            "fix",
        );
        fixes.retain(|id| !id.starts_with("clang-"));
        fixes
    }
}
