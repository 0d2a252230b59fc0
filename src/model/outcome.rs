//! What each stage of the pipeline returns, and how it ended for one toolkit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Advice, Change, Comparison, Error, Finding, Header, LibcUsed, Toolkit};

/// The exit status. Over several toolkits, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    ProblemFound = 1,
    Failed = 2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum State {
    Compatible,
    Mismatched,
    Patched,
    /// Mismatched, but in a system include folder, where g++ lets that pass.
    Masked,
    /// Mismatched, but this environment has fixed headers from `exec` or `env` in front.
    Overlaid,
    /// This environment has another toolkit's fixed headers in front.
    Shadowed,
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
        format!("{self:?}").to_lowercase()
    }
}

/// A toolkit as it was found.
#[derive(Clone, Debug)]
pub struct Survey {
    pub toolkit: Toolkit,
    /// Those that any fix edits.
    pub files: Vec<Header>,
    pub state: State,
    /// Plain nvcc's, then CMake's if that is another. Empty if nothing was compared.
    pub libcs: Vec<LibcUsed>,
    pub comparison: Comparison,
    pub needs: Vec<Need>,
    pub warnings: Vec<String>,
}

/// A fix that a toolkit lacks, and why it needs it.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Need {
    pub fix: &'static str,
    pub reason: String,
}

/// What is to become of a survey's files.
#[derive(Debug)]
pub struct Plan {
    pub files: Vec<Header>,
    pub changes: Vec<Change>,
    pub state: State,
    pub warnings: Vec<String>,
}

/// What nvcc made of a test program.
#[derive(Debug)]
pub struct Proof {
    pub nvcc: PathBuf,
    pub passed: bool,
    pub output: String,
    pub findings: Vec<Finding>,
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
    Overlay(PathBuf),
}

#[derive(Debug)]
pub enum Outcome {
    /// The toolkit or the C library could not be read.
    Unread(Toolkit, Error),
    /// There is no C library, and `--missing-ok` forgives that.
    Skipped(Toolkit),
    Checked(Survey, Option<Proof>),
    /// Nothing was written. With a proof, it is because the plan made things worse for nvcc.
    Refused(Survey, Option<Proof>, Error),
    /// With an error, the plan was carried out but is not enough.
    Done(Survey, Option<Proof>, Effect, Option<Error>),
}

/// An outcome, and the commands to run next.
pub struct Verdict {
    pub outcome: Outcome,
    pub next: Vec<Advice>,
}

impl Effect {
    pub fn patch(&self) -> Option<&[u8]> {
        match self {
            Self::Proposed(patch, _) | Self::Generated(patch, _) => Some(patch),
            _ => None,
        }
    }
}

impl Survey {
    pub fn needs(&self, fix: &str) -> bool {
        self.needs.iter().any(|need| need.fix == fix)
    }

    pub fn functions(&self) -> Vec<&str> {
        let names = self
            .comparison
            .mismatches
            .iter()
            .map(|mismatch| mismatch.reference.name.as_str());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl Outcome {
    pub fn toolkit(&self) -> &Toolkit {
        match self {
            Self::Unread(toolkit, _) | Self::Skipped(toolkit) => toolkit,
            Self::Checked(survey, _) | Self::Refused(survey, ..) | Self::Done(survey, ..) => {
                &survey.toolkit
            }
        }
    }

    pub fn survey(&self) -> Option<&Survey> {
        match self {
            Self::Unread(..) | Self::Skipped(_) => None,
            Self::Checked(survey, _) | Self::Refused(survey, ..) | Self::Done(survey, ..) => {
                Some(survey)
            }
        }
    }

    pub fn proof(&self) -> Option<&Proof> {
        match self {
            Self::Unread(..) | Self::Skipped(_) => None,
            Self::Checked(_, proof) | Self::Refused(_, proof, _) | Self::Done(_, proof, ..) => {
                proof.as_ref()
            }
        }
    }

    pub fn effect(&self) -> &Effect {
        match self {
            Self::Done(_, _, effect, _) => effect,
            _ => &Effect::Nothing,
        }
    }

    pub fn error(&self) -> Option<&Error> {
        match self {
            Self::Unread(_, error) | Self::Refused(.., error) | Self::Done(.., Some(error)) => {
                Some(error)
            }
            _ => None,
        }
    }

    pub fn has_changed(&self) -> bool {
        matches!(self.effect(), Effect::Written(_))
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
            State::Mismatched | State::Damaged | State::Shadowed
        );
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
