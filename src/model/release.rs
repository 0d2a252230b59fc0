//! A release of CUDA.

use std::fmt;

/// Such as 12.8. One that was given as 12 counts as 12.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Release {
    pub major: u32,
    pub minor: u32,
}

impl Release {
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text
            .split(['.', ','])
            .map(|number| number.trim().parse().ok());
        Some(Self::new(
            numbers.next()??,
            numbers.next().flatten().unwrap_or(0),
        ))
    }

    /// From `12080` for 12.8, as `CUDA_VERSION` has it.
    pub const fn of_version_macro(number: u32) -> Self {
        Self::new(number / 1000, number % 1000 / 10)
    }

    /// `1208` for 12.8, as the preprocessor can compare it.
    pub const fn number(self) -> u32 {
        self.major.saturating_mul(100).saturating_add(self.minor)
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or(text)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
