//! This program's own verbs, in the form that this user can run for the toolkits of one report.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::action::{Action, Flag, Verb};
use super::{Adviser, Occasion};
use crate::fixes;
use crate::host::{machine, origin::Origin};
use crate::model::{LibcSource, Source, Survey};
use crate::pipeline::Destination;
use crate::store;

pub const USUAL_TWIN: &str = "~/cuda-fixed";

pub struct Subject<'a> {
    pub adviser: Adviser<'a>,
    /// Never empty.
    pub surveys: Vec<&'a Survey>,
}

pub fn flag(name: &'static str, path: impl AsRef<Path>) -> Flag {
    (name, Some(path.as_ref().into()))
}

pub fn consent(is_given: bool) -> Vec<Flag> {
    Vec::from_iter(is_given.then_some(("--allow-unsupported-compiler", None)))
}

impl Subject<'_> {
    /// In the toolkit itself if this user can change that, and otherwise in a twin.
    pub fn fix(&self, flags: Vec<Flag>) -> Vec<Action> {
        let into = |folder: &Path| {
            let all = [
                self.flags(Verb::Fix, flags.clone()),
                vec![flag("--into", folder)],
            ];
            Action::run(Verb::Fix, all.concat())
        };
        match (self.adviser.job.destination, self.twin_and_original()) {
            (Destination::Twin(folder), _) => vec![into(folder)],
            (_, Some((twin, original))) => {
                let places = vec![flag("--cuda", original), flag("--into", twin)];
                vec![Action::run(Verb::Fix, [flags, places].concat())]
            }
            _ if self.needs_twin() => {
                vec![into(USUAL_TWIN.as_ref()), self.adviser.select(USUAL_TWIN)]
            }
            _ => vec![self.run(Verb::Fix, flags, self.needs_sudo())],
        }
    }

    /// Runs the build on fixed headers and with one compiler, or sets the shell up for that.
    pub fn exec(&self, flags: Vec<Flag>) -> Action {
        match self.adviser.occasion {
            Occasion::Explain => self.run(Verb::Env, flags, false),
            _ => self.run(Verb::Exec, flags, false),
        }
    }

    pub fn run(&self, verb: Verb, mut flags: Vec<Flag>, with_sudo: bool) -> Action {
        // Under sudo, neither CUDACXX nor PATH shows which clang needs them.
        if with_sudo && matches!(verb, Verb::Fix | Verb::Apply) {
            for fix in self
                .surveys
                .iter()
                .flat_map(|survey| fixes::for_clang(survey))
            {
                let with = flag("--with", fix.id);
                flags.extend(Some(with).filter(|with| !flags.contains(with)));
            }
        }
        Action::Run {
            verb,
            flags: self.flags(verb, flags),
            with_sudo,
        }
    }

    /// After `flags`, all that the environment decided is spelled out, because sudo drops the environment.
    fn flags(&self, verb: Verb, mut flags: Vec<Flag>) -> Vec<Flag> {
        let request = self.adviser.job.request;
        let has_compiler = flags.iter().any(|(name, _)| *name == "--ccbin");
        flags.extend(self.adviser.root.map(|root| flag("--root", root)));
        let count = if verb == Verb::Env { 1 } else { usize::MAX };
        let toolkits = self.surveys.iter().take(count);
        flags.extend(toolkits.map(|survey| flag("--cuda", &survey.toolkit.include_dir)));
        match verb {
            // For these, `--ccbin` means more than a C library, so only the user's own choice is repeated.
            Verb::Fix | Verb::Exec | Verb::Env => {
                let compiler = request.ccbin.filter(|_| !has_compiler);
                flags.extend(compiler.map(|compiler| flag("--ccbin", compiler)));
                flags.extend(request.sysroot.map(|folder| flag("--sysroot", folder)));
            }
            Verb::Revert => {}
            _ => flags.extend(self.newest_libc()),
        }
        flags
    }

    /// The option that names it. A patch for that one serves the others too.
    fn newest_libc(&self) -> Option<Flag> {
        let libcs = self.surveys.iter().flat_map(|survey| &survey.libcs);
        match &libcs.rev().max_by_key(|libc| &libc.version)?.source {
            LibcSource::Sysroot(folder) => Some(flag("--sysroot", folder)),
            LibcSource::Compiler(compiler) => Some(match compiler.sysroot() {
                Some(folder) => flag("--sysroot", folder),
                None => flag("--ccbin", &compiler.program),
            }),
            _ => None,
        }
    }

    /// The consent that the user has just given.
    pub fn consent(&self) -> Vec<Flag> {
        consent(self.adviser.job.terms().has_consent)
    }

    pub fn twin_and_original(&self) -> Option<(&Path, PathBuf)> {
        let twin = self.surveys[0].toolkit.twin.as_deref();
        let twin = twin.filter(|_| self.adviser.pipeline.root.is_live)?;
        Some((twin, Origin::read(twin)?.include_dir))
    }

    /// Nix and Guix verify their stores, so not even root may change one.
    pub fn is_in_store(&self) -> bool {
        let mut surveys = self.surveys.iter();
        surveys.any(|survey| Source::of(&survey.toolkit.include_dir) == Source::Store)
    }

    pub fn is_writable(&self) -> bool {
        let mut surveys = self.surveys.iter();
        surveys.all(|survey| store::is_writable(&survey.toolkit.crt))
    }

    /// A twin is of one toolkit.
    pub fn needs_twin(&self) -> bool {
        let has_twin = matches!(self.adviser.job.destination, Destination::Twin(_))
            || self.twin_and_original().is_some();
        !has_twin && self.surveys.len() == 1 && (self.is_in_store() || !self.is_writable())
    }

    /// Under sudo this process may write anywhere, but the user who reads the advice may not.
    pub fn needs_sudo(&self) -> bool {
        let user = machine::user();
        let is_theirs = |survey: &&Survey| {
            survey
                .toolkit
                .crt
                .metadata()
                .is_ok_and(|it| it.uid() == user)
        };
        match rustix::process::geteuid().is_root() {
            true => user != 0 && !self.surveys.iter().all(is_theirs),
            false => !self.is_writable(),
        }
    }
}
