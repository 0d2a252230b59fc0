//! A cause of failure, and what to do about it.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub id: &'static str,
    pub title: &'static str,
    pub is_certain: bool,
    pub evidence: Vec<Evidence>,
    pub cause: String,
    pub fixes: Vec<Advice>,
    pub symptom: Symptom,
}

/// What a finding says about the toolkit's fixes, and so whether the routes decide its cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// nvcc met a compiler that is too new.
    PastLimit,
    /// The build has a limit of its own, which no change to nvcc lifts.
    OwnLimit,
    /// Some other fix is lacking.
    LacksFix,
    /// A header or library is not found, which may be because a twin lacks it.
    LacksPart,
    /// Builds say this whenever their own test of nvcc fails.
    Vague,
    Other,
}

impl Finding {
    /// Whether `fix` is for it.
    pub fn is_curable(&self) -> bool {
        matches!(self.symptom, Symptom::PastLimit | Symptom::LacksFix)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// A further log, which the first one names.
    pub file: Option<std::path::PathBuf>,
    /// In the log. Facts about the set-up have none.
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub advice: String,
    pub command: Option<String>,
}

impl Evidence {
    pub fn fact(text: String) -> Self {
        Self {
            file: None,
            line: None,
            text,
        }
    }
}

impl Advice {
    pub fn run(advice: impl Into<String>, command: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            command: Some(command.into()),
        }
    }

    pub fn say(advice: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            command: None,
        }
    }
}

impl std::fmt::Display for Advice {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.advice)?;
        self.command
            .iter()
            .try_for_each(|command| write!(formatter, ": {command}"))
    }
}
