//! The plain data that the JSON document is made from.

pub use crate::declarations::Site;
pub use crate::diagnose::{Evidence, Finding, Fix as Advice};
pub use crate::error::Error;
pub use crate::host::setup::Setup;
pub use crate::mismatch::{Fails, Mismatch};
pub use crate::outcome::{LibcUsed, Outcome, State};
