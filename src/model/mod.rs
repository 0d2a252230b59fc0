//! Plain data, which every other module may use. It imports nothing else of this crate.

mod clash;
mod compiler;
mod component;
mod cure;
mod distribution;
mod error;
mod finding;
mod machine;
mod outcome;
mod release;
mod route;
mod setup;
mod survey;
mod toolkit;

pub use clash::*;
pub use compiler::*;
pub use component::*;
pub use cure::*;
pub use distribution::*;
pub use error::*;
pub use finding::*;
pub use machine::*;
pub use outcome::*;
pub use release::*;
pub use route::*;
pub use setup::*;
pub use survey::*;
pub use toolkit::*;
