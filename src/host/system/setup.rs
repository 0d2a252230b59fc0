//! The facts that `doctor` judges: compilers, their versions, and where the environment points.

use std::path::{Path, PathBuf};

use crate::host::discover::{self, TOOLKIT_VARIABLES};
use crate::host::toolkit::distinct;
use crate::host::{Root, clang, folder_lists, nvcc, probes, process, pytorch, trust, variable};
use crate::model::{
    Compiler, Found, HostCompiler, Machine, Nvcc, Release, Runtime, Setup, Toolkit, Variable,
};

impl Setup {
    /// `found` holds the toolkits that the user named, or else all on the machine.
    pub fn survey(root: &Root, found: Vec<Toolkit>, are_named: bool, ccbin: Option<&Path>) -> Self {
        let machine = Machine::survey(root, &found);
        if !root.is_live {
            return Self {
                machine,
                toolkits: found,
                ..Self::default()
            };
        }
        let nvccs: Vec<Nvcc> = nvcc::on_path()
            .into_iter()
            .map(|path| describe_nvcc(root, path, &found))
            .collect();
        let variables = variables(root);
        let in_use = distinct(
            nvccs
                .iter()
                .take(1)
                .flat_map(|nvcc| &nvcc.toolkit)
                .chain(variables.iter().flat_map(|variable| &variable.toolkit))
                .cloned(),
        );
        let toolkits = if are_named || in_use.is_empty() {
            found
        } else {
            in_use
        };
        let library_paths = folder_lists(&["LIBRARY_PATH", "LD_LIBRARY_PATH"]);
        Self {
            parts: toolkits
                .first()
                .map(|toolkit| probes::parts(root, toolkit))
                .unwrap_or_default(),
            runtimes: library_paths
                .iter()
                .flat_map(|(name, folders)| runtimes(root, name, folders))
                .collect(),
            library_paths,
            compiler: toolkits
                .is_empty()
                .then(|| compiler_on_path(ccbin))
                .flatten(),
            mpi_fortran: which::which("mpif90")
                .ok()
                .map(|wrapper| (wrapper.clone(), wrapped_compiler(&wrapper))),
            is_live: true,
            goes_by_path: !are_named,
            pytorch: pytorch::in_use(root),
            dialect: pytorch::dialect(root),
            has_python_headers: pytorch::python_headers(root).is_some(),
            machine,
            nvccs,
            variables,
            toolkits,
            ..Self::default()
        }
    }
}

fn describe_nvcc(root: &Root, path: PathBuf, found: &[Toolkit]) -> Nvcc {
    let toolkit = nvcc::toolkits_of(root, &path).into_iter().next();
    let real_path = nvcc::real_place(root, &path);
    let is_named = |named: &Toolkit| named.found == Found::ByName && named.nvcc() == path;
    let may_run = found.iter().any(is_named)
        || trust::may_run(&path)
            && trust::may_run(&real_path)
            && toolkit
                .iter()
                .all(|toolkit| trust::objection(root, toolkit).is_none());
    Nvcc {
        release: may_run.then(|| probes::release_of(&path)).flatten(),
        real_path,
        toolkit,
        path,
    }
}

fn variables(root: &Root) -> Vec<Variable> {
    let describe = |name| {
        let value = PathBuf::from(variable(name)?);
        let is_compiler = name == "CUDACXX";
        let place = match is_compiler {
            true => discover::named_to_cmake(),
            false => Some(root.enclose(&value)),
        };
        Some(Variable {
            name,
            is_clang: is_compiler && clang::in_variable().is_some(),
            toolkit: place
                .and_then(|place| crate::host::named::at(root, &place).into_iter().next()),
            value,
        })
    };
    ["CUDACXX"]
        .into_iter()
        .chain(TOOLKIT_VARIABLES)
        .filter_map(describe)
        .collect()
}

fn runtimes(root: &Root, name: &'static str, folders: &[PathBuf]) -> Vec<Runtime> {
    let describe = |folder: PathBuf| {
        let libraries = root.matching(&folder, "libcudart*");
        let numbers = libraries
            .iter()
            .filter_map(|library| library.file_name()?.to_str()?.strip_prefix("libcudart.so."))
            .max_by_key(|numbers| numbers.len());
        let of_toolkit = || {
            Toolkit::under_prefix(root, folder.parent().filter(|_| !libraries.is_empty())?)
                .into_iter()
                .next()?
                .release
        };
        let in_name = numbers.filter(|numbers| numbers.contains('.'));
        let exact = in_name.and_then(Release::parse).or_else(of_toolkit);
        let release = exact.or_else(|| Release::parse(numbers?))?;
        let is_link_name = |library: &PathBuf| {
            library
                .extension()
                .is_some_and(|ending| ending == "so" || ending == "a")
        };
        Some(Runtime {
            can_be_linked: libraries.iter().any(is_link_name),
            variable: name,
            folder,
            release,
            is_minor_known: exact.is_some(),
        })
    };
    folders
        .iter()
        .filter(|folder| folder.is_absolute())
        .cloned()
        .filter_map(describe)
        .collect()
}

/// With a toolkit, it is the toolkit's survey that tells.
fn compiler_on_path(ccbin: Option<&Path>) -> Option<Compiler> {
    let chosen = HostCompiler::new(which::which(ccbin.unwrap_or("gcc".as_ref())).ok()?, "PATH");
    let may_run = ccbin.is_some() || trust::may_run(&chosen.program);
    let (family, major) = may_run.then(|| chosen.ask().version)??;
    Some(Compiler {
        chosen,
        family,
        major,
        limit: None,
    })
}

/// MPICH and Open MPI both answer `-show` with the command that they would run.
fn wrapped_compiler(wrapper: &Path) -> Option<String> {
    let wrapper = Some(wrapper).filter(|wrapper| trust::may_run(wrapper))?;
    Some(
        process::ask(wrapper, &["-show"])?
            .split_whitespace()
            .next()?
            .to_owned(),
    )
}
