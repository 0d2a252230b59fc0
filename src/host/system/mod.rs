//! The machine around the toolkits: its files, its distribution, its Pythons and the hooks' file.

pub mod config;
pub mod environment;
pub mod machine;
pub mod programs;
pub mod python;
pub mod pytorch;
pub mod root;
pub mod setup;
