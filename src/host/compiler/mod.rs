//! Which host compiler a toolkit's nvcc uses: by nvcc's own rules, or by asking it.

pub mod clang;
pub mod facts;
pub mod installed;
pub mod libc;
pub mod libstdcxx;
pub mod nvcc_flags;
mod query;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use self::nvcc_flags::Flags;
use crate::host::layout::OWN_FOLDER;
use crate::host::profile::Profile;
use crate::host::{Root, nvcc, process, trust, variable};
use crate::model::{Error, Found, HostCompiler, Result, Toolkit, USUAL_NAMES};

/// What the user has said about the build, and what the command may do to learn the rest.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub sysroot: Option<&'a Path>,
    pub ccbin: Option<&'a Path>,
    /// The arguments of the nvcc that `exec` is about to run.
    pub command_line: &'a [OsString],
    pub may_run_nvcc: bool,
    /// The build may be that of a PyTorch extension.
    pub may_run_python: bool,
    /// Leave out the variables' choice of compiler, as plain nvcc in a clean environment would.
    pub is_plain: bool,
    /// The one that a fix puts in the place of nvcc's default.
    pub default: Option<&'a HostCompiler>,
}

impl HostCompiler {
    /// `None` if nothing names one and PATH has no gcc. CMake hands `by_cmake` to nvcc's command line.
    pub fn of(
        root: &Root,
        toolkit: &Toolkit,
        request: Request,
        by_cmake: Option<&Path>,
    ) -> Result<Option<Self>> {
        Ok(
            match (
                Self::by_nvcc(root, toolkit, request, by_cmake)?,
                request.default,
            ) {
                (Some(found), Some(chosen)) if found.is_default() => Some(Self {
                    search_options: [chosen.search_options.clone(), found.search_options].concat(),
                    ..chosen.clone()
                }),
                (found, chosen) => found.or(chosen.cloned()),
            },
        )
    }

    fn by_nvcc(
        root: &Root,
        toolkit: &Toolkit,
        request: Request,
        by_cmake: Option<&Path>,
    ) -> Result<Option<Self>> {
        let profile = Profile::of(root, toolkit);
        let before = Flags::in_variable(root, nvcc_flags::VARIABLE);
        let typed = Flags::of(root, request.command_line.to_vec());
        let after = Flags::in_variable(root, nvcc_flags::APPENDED);
        let in_variable = || {
            let name =
                std::env::var_os(nvcc_flags::CCBIN_VARIABLE).filter(|_| !request.is_plain)?;
            nvcc::reads_variable(root, &toolkit.nvcc(), "NVCC_CCBIN").then(|| name.into())
        };
        // Strongest first. `--ccbin` is this program's option, and the rest is nvcc's order.
        let flags = [
            ("--ccbin", request.ccbin.map(Path::to_owned)),
            (
                nvcc_flags::APPENDED,
                after.ccbin.filter(|_| !request.is_plain),
            ),
            ("the command", typed.ccbin.clone()),
            ("CUDAHOSTCXX", by_cmake.map(Path::to_owned)),
            (
                nvcc_flags::VARIABLE,
                before.ccbin.filter(|_| !request.is_plain),
            ),
        ];
        let named = flags
            .into_iter()
            .find_map(|(named_by, name)| Some((named_by, name?)))
            .or_else(|| Some(("NVCC_CCBIN", in_variable()?)))
            .or_else(|| Some(("nvcc.profile", profile.get("compiler-bindir")?.into())));
        let program = match &named {
            Some((named_by, name)) => {
                // nvcc looks for a bare name in the profile's `compiler-bindir` too.
                let folders = profile
                    .get("compiler-bindir")
                    .filter(|_| *named_by != "--ccbin")
                    .or(profile.get("PATH"));
                Some(named_program(name, named_by, folders)?)
            }
            None => find(Path::new("gcc"), profile.get("PATH")),
        };
        let is_usual_name = named
            .as_ref()
            .is_some_and(|(_, name)| USUAL_NAMES.iter().any(|usual| name == Path::new(usual)));
        let named_by = named.map_or("PATH", |(named_by, _)| named_by);

        let on_command_line = request.ccbin.or(typed.ccbin.as_deref()).or(by_cmake);
        let is_distrusted = || trust::objection(root, toolkit).is_some();
        if request.may_run_nvcc
            && !is_distrusted()
            && let Some((used, arguments)) = ask_nvcc(toolkit, request, on_command_line)
        {
            let is_foreseen = program
                .is_some_and(|program| program.canonicalize().ok() == used.canonicalize().ok());
            return Ok(Some(Self {
                program: used,
                is_usual_name,
                named_by: if is_foreseen {
                    named_by
                } else {
                    "nvcc --dryrun"
                },
                search_options: nvcc_flags::search_options(&[arguments, typed.for_host].concat()),
                may_run: true,
            }));
        }
        let includes = profile
            .get("INCLUDES")
            .map(OsString::into_vec)
            .and_then(|text| shlex::bytes::split(&text));
        let includes: Vec<_> = includes
            .into_iter()
            .flatten()
            .map(OsString::from_vec)
            .collect();
        let mut search_options = nvcc_flags::search_options(&includes);
        search_options.retain(|(name, _)| *name == "--sysroot");
        search_options.extend(nvcc_flags::search_options(
            &[before.for_host, typed.for_host, after.for_host].concat(),
        ));
        Ok(program.map(|program| {
            let home = profile
                .folder
                .as_deref()
                .and_then(Path::parent)
                .unwrap_or(toolkit.prefix());
            let is_in_toolkit = |program: &Path| {
                program
                    .canonicalize()
                    .is_ok_and(|real| real.starts_with(home) && !is_packaged(&real))
            };
            let compiler = Self {
                // A toolkit's profile decides what even a bare name means.
                may_run: named_by != "PATH" && !is_distrusted()
                    || toolkit.found == Found::ByName
                    || trust::may_run(&program),
                program,
                named_by,
                is_usual_name,
                search_options,
            };
            if !(matches!(named_by, "PATH" | "nvcc.profile") && is_in_toolkit(&compiler.program)) {
                return compiler;
            }
            let outside = compiler
                .started_by_script(root)
                .filter(|inner| !is_in_toolkit(&inner.program) && !is_distrusted());
            outside.unwrap_or(Self {
                may_run: false,
                ..compiler
            })
        }))
    }

    /// The compiler on the first `exec` line of a script, with the options that it is given there.
    fn started_by_script(&self, root: &Root) -> Option<Self> {
        nvcc::started_by(root, &self.program)
            .into_iter()
            .find_map(|words| {
                let (name, arguments) = words.split_first()?;
                let is_compiler = ["cc", "++", "clang"].iter().any(|part| {
                    Path::new(name).file_name().is_some_and(|name| {
                        name.to_string_lossy().contains(part) && name != "ccache"
                    })
                });
                Some(Self {
                    program: find(name.as_ref(), variable("PATH")).filter(|_| is_compiler)?,
                    search_options: [
                        nvcc_flags::search_options(arguments),
                        self.search_options.clone(),
                    ]
                    .concat(),
                    ..self.clone()
                })
            })
    }

    /// Not so for a `gcc` in the toolkit's own folder, which nvcc prefers.
    pub fn is_first_on_path(&self) -> bool {
        find(Path::new("gcc"), variable("PATH")).as_ref() == Some(&self.program)
    }

    /// The distribution's own gcc, told nothing special. It uses `/usr/include`, so need not be asked.
    pub fn is_ordinary(&self, root: &Root) -> bool {
        let is_gcc = |real: PathBuf| {
            is_packaged(&real)
                && !real.to_string_lossy().contains("clang")
                && root
                    .read_start(&real, nvcc::ELF.len())
                    .is_ok_and(|start| start == nvcc::ELF)
        };
        self.named_by == "PATH"
            && self.search_options.is_empty()
            && super::INCLUDE_VARIABLES
                .into_iter()
                .all(|name| variable(name).is_none())
            && self.program.canonicalize().is_ok_and(is_gcc)
    }
}

/// Gentoo keeps each gcc in a `gcc-bin` folder.
fn is_packaged(real: &Path) -> bool {
    real.starts_with("/usr/bin")
        || real.starts_with("/bin")
        || real.starts_with("/usr") && real.iter().any(|name| name == "gcc-bin")
}

/// The scripts that a fix adds do not count: `Request::default` tells what they run.
fn find(name: &Path, folders: Option<OsString>) -> Option<PathBuf> {
    let folders = folders.and_then(|folders| {
        std::env::join_paths(
            std::env::split_paths(&folders).filter(|folder| !folder.ends_with(OWN_FOLDER)),
        )
        .ok()
    });
    let program = which::which_in(
        name,
        folders.as_ref(),
        std::env::current_dir().unwrap_or_default(),
    );
    nvcc::behind_cache(&program.ok()?, folders)
}

/// nvcc also takes the folder that the compiler is in.
fn named_program(name: &Path, named_by: &str, folders: Option<OsString>) -> Result<PathBuf> {
    let program = match name.is_dir() {
        true => find(&name.join("gcc"), None),
        false => find(name, folders),
    };
    program.ok_or_else(|| {
        Error::new(
            format!(
                "{named_by} names the host compiler `{}`, but there is no such program",
                name.display()
            ),
            format!("correct {named_by}, or name the C library with `--sysroot DIR`"),
        )
    })
}

/// The toolkit's `nvcc` as a build would start it, but with no overlay. The variables name no
/// compiler if the request is plain or names its own.
pub fn nvcc_command(nvcc: &Path, toolkit: &Toolkit, request: Request) -> Command {
    let mut command = Command::new(nvcc);
    let is_overruled = request.is_plain || request.ccbin.is_some();
    if is_overruled {
        command.env_remove(nvcc_flags::CCBIN_VARIABLE);
    }
    for name in [nvcc_flags::VARIABLE, nvcc_flags::APPENDED] {
        let flags = variable(name).map(|flags| nvcc_flags::without_overlay(&flags));
        command.envs(flags.map(|flags| {
            (
                name,
                if is_overruled {
                    nvcc_flags::without_ccbin(&flags)
                } else {
                    flags
                },
            )
        }));
    }
    if let Some(target) = toolkit.foreign_target() {
        command.arg("--target-directory").arg(target);
    }
    command
}

/// The program and arguments with which nvcc would preprocess. `None` if it does not tell.
fn ask_nvcc(
    toolkit: &Toolkit,
    request: Request,
    ccbin: Option<&Path>,
) -> Option<(PathBuf, Vec<OsString>)> {
    let mut command = nvcc_command(&toolkit.nvcc(), toolkit, request);
    if let Some(compiler) = ccbin {
        // nvcc would hand the name to a shell.
        if compiler
            .as_os_str()
            .as_bytes()
            .iter()
            .any(nvcc_flags::is_shell_syntax)
        {
            return None;
        }
        command.arg("-ccbin").arg(compiler);
    }
    command.args(["--dryrun", "-E", "-x", "cu", "/dev/null"]);
    let output = process::run(command, process::QUERY_LIMIT).ok()?;
    let mut steps = output
        .bytes
        .split(|byte| *byte == b'\n')
        .filter_map(|line| line.strip_prefix(b"#$ "));
    let folders = steps
        .clone()
        .filter_map(|step| step.strip_prefix(b"PATH="))
        .next_back();
    let step = steps.find(|step| memchr::memmem::find(step, b" -D__CUDACC__").is_some())?;
    let mut words = shlex::bytes::split(step)?
        .into_iter()
        .map(OsString::from_vec);
    let folders = folders
        .map(|folders| OsStr::from_bytes(folders).into())
        .or_else(|| variable("PATH"));
    Some((find(words.next()?.as_ref(), folders)?, words.collect()))
}
