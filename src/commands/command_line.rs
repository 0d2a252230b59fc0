//! Commands for the user to paste, for the toolkits of one report.

use std::path::{Path, PathBuf};

use super::Context;
use crate::fixes::advice::{CONSENT, Verbs};
use crate::host::{self, origin::Origin};
use crate::model::{LibcSource, Source, Survey};
use crate::pipeline::{Destination, Goal, Job};
use crate::store;
use crate::text::quote;

pub const USUAL_TWIN: &str = "~/cuda-fixed";

pub struct Commands<'a> {
    pub context: &'a Context<'a>,
    pub job: Job<'a>,
    /// Never empty.
    pub surveys: Vec<&'a Survey>,
}

impl Verbs for Commands<'_> {
    /// In the form that this user can run.
    fn fix(&self, options: &str) -> String {
        match (self.job.destination, self.twin_and_original()) {
            (Destination::Twin(folder), _) => format!(
                "{} --into {}",
                self.line(&format!("fix{options}"), false),
                quote(folder)
            ),
            (_, Some((twin, original))) => format!(
                "cuda-hdrfix fix{options} --cuda {} --into {}",
                quote(original),
                quote(twin)
            ),
            _ if self.needs_twin() => self.new_twin(options),
            _ => self.line(&format!("fix{options}"), self.needs_sudo()),
        }
    }

    fn exec(&self) -> String {
        match self.context.is_explaining {
            true => format!("eval \"$({})\"", self.line("env", false)),
            false => {
                self.line("exec", false)
                    + " -- "
                    + host::build::usual_command(&self.context.pipeline.root)
            }
        }
    }
}

/// `twin` is quoted already.
pub fn selecting(twin: &str) -> String {
    format!("export CUDA_HOME={twin} PATH={twin}/bin:\"$PATH\"")
}

impl Commands<'_> {
    pub fn new_twin(&self, options: &str) -> String {
        format!(
            "{} --into {USUAL_TWIN} && {}",
            self.line(&format!("fix{options}"), false),
            selecting(USUAL_TWIN)
        )
    }

    pub fn twin_and_original(&self) -> Option<(&Path, PathBuf)> {
        let twin = self.surveys[0]
            .toolkit
            .twin
            .as_deref()
            .filter(|_| self.context.pipeline.root.is_live)?;
        Some((twin, Origin::read(twin)?.include_dir))
    }

    /// Nix and Guix verify their stores, so not even root may change one.
    pub fn is_in_store(&self) -> bool {
        self.surveys
            .iter()
            .any(|survey| Source::of(&survey.toolkit.include_dir) == Source::Store)
    }

    pub fn is_writable(&self) -> bool {
        self.surveys
            .iter()
            .all(|survey| store::is_writable(&survey.toolkit.crt))
    }

    /// A twin is of one toolkit.
    pub fn needs_twin(&self) -> bool {
        let has_twin = matches!(self.job.destination, Destination::Twin(_))
            || self.twin_and_original().is_some();
        !has_twin && self.surveys.len() == 1 && (self.is_in_store() || !self.is_writable())
    }

    pub fn needs_sudo(&self) -> bool {
        !self.is_writable() && !rustix::process::geteuid().is_root()
    }

    /// `cuda-hdrfix VERB`, with all that the environment decided spelled out, because sudo drops
    /// the environment and has its own PATH.
    pub fn line(&self, verb: &str, with_sudo: bool) -> String {
        let program = std::env::current_exe()
            .ok()
            .filter(|program| with_sudo && !program.starts_with("/usr/bin"));
        let sudo = if with_sudo { "sudo " } else { "" };
        let mut options = Vec::from_iter(
            self.context
                .options
                .root
                .as_deref()
                .map(|root| ("--root", root)),
        );
        let toolkits = self.surveys.iter().take(if verb.starts_with("env") {
            1
        } else {
            usize::MAX
        });
        options.extend(toolkits.map(|survey| ("--cuda", &*survey.toolkit.include_dir)));
        if verb.starts_with("fix") {
            // For `fix`, naming a compiler makes it the default, so only the user's own choice is repeated.
            let given = [
                (
                    "--ccbin",
                    self.job.request.ccbin.filter(|_| !verb.contains("--ccbin")),
                ),
                ("--sysroot", self.job.request.sysroot),
            ];
            options.extend(
                given
                    .into_iter()
                    .filter_map(|(name, path)| Some((name, path?))),
            );
        } else if ["exec", "env"].contains(&verb) {
            // These run in this very shell, and take `--ccbin` for a compiler that the build names.
            options.extend(self.job.request.ccbin.map(|compiler| ("--ccbin", compiler)));
            options.extend(self.job.request.sysroot.map(|folder| ("--sysroot", folder)));
        } else if !verb.starts_with("revert") {
            options.extend(self.newest_libc());
        }
        let options: String = options
            .iter()
            .map(|(name, path)| format!(" {name} {}", quote(path)))
            .collect();
        format!(
            "{sudo}{} {verb}{options}",
            program.map_or("cuda-hdrfix".to_owned(), quote)
        )
    }

    /// The option that names it. A patch for that one serves the others too.
    fn newest_libc(&self) -> Option<(&str, &Path)> {
        let libcs = self.surveys.iter().flat_map(|survey| &survey.libcs);
        match &libcs.rev().max_by_key(|libc| &libc.version)?.source {
            LibcSource::Sysroot(folder) => Some(("--sysroot", folder)),
            LibcSource::Compiler(compiler) => Some(
                compiler
                    .sysroot()
                    .map_or(("--ccbin", &*compiler.program), |folder| {
                        ("--sysroot", folder)
                    }),
            ),
            _ => None,
        }
    }

    pub fn consent(&self) -> &'static str {
        if self.job.terms().has_consent {
            CONSENT
        } else {
            ""
        }
    }

    /// As it would be typed again.
    pub fn verb(&self) -> String {
        match self.job.goal {
            Goal::Check => "check".to_owned(),
            Goal::Mend { with, .. } => with
                .iter()
                .fold("apply".to_owned(), |verb, fix| verb + " --with " + fix.id),
            Goal::Build { .. } => format!("fix{}", self.consent()),
            Goal::Revert { force } => format!("revert{}", if force { " --force" } else { "" }),
            Goal::ApplyPatch(patch) => format!("apply --patch {}", quote(&patch.path)),
            Goal::RevertPatch(patch) => format!("revert --patch {}", quote(&patch.path)),
        }
    }
}
