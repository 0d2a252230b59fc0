//! How the pipeline ended for one toolkit.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{Advice, Error, Finding, Made, Need, Route, Survey, Toolkit, Unreached};

/// The exit status. Over several toolkits, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    ProblemFound = 1,
    Failed = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Compatible,
    Mismatched,
    Patched,
    /// Mismatched, but in a system include folder, where g++ lets that pass.
    Masked,
    /// nvcc can read the headers, but a clang on this machine cannot compile CUDA with them.
    NvccOnly,
    /// Mismatched, but this environment has fixed headers from `exec` or `env` in front.
    Overlaid,
    /// This environment has another toolkit's fixed headers in front.
    Shadowed,
    /// A twin whose toolkit has changed since it was made.
    Stale,
    /// Patched, but a fix is incomplete, or is as another release made it.
    Outdated,
    Damaged,
    /// Has none of our insertions. It was not compared with a C library.
    Unpatched,
    /// There are no libc headers, and `--missing-ok` forgives that.
    Skipped,
    /// Could not be read or analysed.
    #[default]
    Unknown,
}

impl Status {
    pub fn of(findings: &[Finding]) -> Self {
        if findings.is_empty() {
            Self::Fine
        } else {
            Self::ProblemFound
        }
    }
}

impl State {
    pub fn name(self) -> String {
        let in_json = serde_json::json!(self);
        in_json.as_str().unwrap_or_default().to_owned()
    }
}

/// What nvcc is given to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Compile a small kernel.
    Kernel,
    /// Compile and link a program that uses the standard library.
    Program,
    /// Only compile that program.
    Object,
    /// Compile that program as C++20.
    Cxx20,
    /// Build that program as PyTorch builds an extension, in this dialect of C++.
    Extension(u32),
    /// clang, and not nvcc, builds that program.
    Clang,
    /// Two host compilers, and not nvcc, tell how they see the standard types.
    Types,
}

/// What nvcc made of a trial.
#[derive(Clone, Debug)]
pub struct Proof {
    pub nvcc: PathBuf,
    pub input: Input,
    pub passed: bool,
    pub output: String,
}

/// What became of a plan.
#[derive(Debug)]
pub enum Effect {
    Nothing,
    /// The patch of a dry run, and the state that it would give.
    Proposed(Vec<u8>, State),
    NothingToGenerate,
    /// A patch, and the file that it was saved in.
    Generated(Vec<u8>, Option<PathBuf>),
    /// The toolkit has changed, and is now in this state.
    Written(State),
    Overlay(Overlay),
    /// A twin stands in this folder, and whether anything in it had to be written.
    Twin(PathBuf, bool),
}

/// How a build is shown an overlay.
#[derive(Debug)]
pub struct Overlay {
    /// For nvcc, before a build's own flags and after them.
    pub flags: [OsString; 2],
    /// Its `gcc`, `g++`, `cc` and `c++` are the one compiler of the whole build.
    pub compiler_folder: Option<PathBuf>,
    /// For the links that nvcc does not run.
    pub library_folders: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct Done {
    pub survey: Survey,
    /// Those that are left.
    pub needs: Vec<Need>,
    pub warnings: Vec<String>,
    pub route: Route,
    pub unreached: Vec<Unreached>,
    pub proof: Option<Proof>,
    pub made: Vec<Made>,
    pub effect: Effect,
    /// The plan was carried out, but is not enough.
    pub shortfall: Option<Error>,
}

#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "a run holds one for each toolkit"
)]
pub enum Outcome {
    /// The toolkit or the C library could not be read.
    Unread(Toolkit, Error),
    /// There is no C library, and `--missing-ok` forgives that.
    Skipped(Toolkit),
    Checked(Survey, Option<Proof>),
    /// Nothing was written. With a proof, it is because nvcc rejected the plan.
    Refused(Survey, Option<Proof>, Error),
    Done(Done),
}

/// An outcome, and the commands to run next.
pub struct Verdict {
    pub outcome: Outcome,
    pub next: Vec<Advice>,
    /// What the output of a failed proof shows.
    pub findings: Vec<Finding>,
    /// Those of them that the report has not told already. With `None`, nvcc's own output says more.
    pub news: Option<Vec<Finding>>,
}

impl Effect {
    pub fn patch(&self) -> Option<&[u8]> {
        match self {
            Self::Proposed(patch, _) | Self::Generated(patch, _) => Some(patch),
            _ => None,
        }
    }
}

impl Outcome {
    pub fn made(&self) -> &[Made] {
        match self {
            Self::Done(done) => &done.made,
            _ => &[],
        }
    }

    /// When the command has ended.
    pub fn needs(&self) -> &[Need] {
        match self {
            Self::Done(done) => &done.needs,
            _ => self.survey().map_or(&[], |survey| &survey.needs),
        }
    }

    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Done(done) => &done.warnings,
            _ => self.survey().map_or(&[], |survey| &survey.warnings),
        }
    }

    pub fn unreached(&self) -> &[Unreached] {
        match self {
            Self::Done(done) => &done.unreached,
            _ => &[],
        }
    }

    pub fn toolkit(&self) -> &Toolkit {
        match self {
            Self::Unread(toolkit, _) | Self::Skipped(toolkit) => toolkit,
            Self::Checked(survey, _)
            | Self::Refused(survey, ..)
            | Self::Done(Done { survey, .. }) => &survey.toolkit,
        }
    }

    pub fn survey(&self) -> Option<&Survey> {
        match self {
            Self::Unread(..) | Self::Skipped(_) => None,
            Self::Checked(survey, _)
            | Self::Refused(survey, ..)
            | Self::Done(Done { survey, .. }) => Some(survey),
        }
    }

    pub fn proof(&self) -> Option<&Proof> {
        match self {
            Self::Unread(..) | Self::Skipped(_) => None,
            Self::Checked(_, proof)
            | Self::Refused(_, proof, _)
            | Self::Done(Done { proof, .. }) => proof.as_ref(),
        }
    }

    pub fn effect(&self) -> &Effect {
        match self {
            Self::Done(done) => &done.effect,
            _ => &Effect::Nothing,
        }
    }

    pub fn error(&self) -> Option<&Error> {
        match self {
            Self::Unread(_, error)
            | Self::Refused(.., error)
            | Self::Done(Done {
                shortfall: Some(error),
                ..
            }) => Some(error),
            _ => None,
        }
    }

    pub fn has_changed(&self) -> bool {
        matches!(self.effect(), Effect::Written(_) | Effect::Twin(_, true))
    }

    /// When the command has ended.
    pub fn state(&self) -> State {
        match (self, self.effect()) {
            (Self::Skipped(_), _) => State::Skipped,
            (_, Effect::Written(state)) => *state,
            _ => self.survey().map_or(State::Unknown, |survey| survey.state),
        }
    }

    pub fn status(&self) -> Status {
        let is_bad = matches!(
            self.state(),
            State::Mismatched | State::Damaged | State::Shadowed | State::Stale
        ) || self.needs().iter().any(|need| !need.is_masked);
        match self {
            _ if self.error().is_some() => Status::Failed,
            Self::Checked(_, proof)
                if is_bad || proof.as_ref().is_some_and(|proof| !proof.passed) =>
            {
                Status::ProblemFound
            }
            _ => Status::Fine,
        }
    }
}
