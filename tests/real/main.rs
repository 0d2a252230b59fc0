//! The release build on real toolkits, compilers and package managers. `tests/real/run` runs it.

mod bridge_rules;
mod bridge_text;
mod builders;
mod clang;
mod classes;
mod conda_gcc;
mod corpus;
mod debian;
mod diagnosis;
mod diagnosis_of_code;
mod diagnosis_of_gpus;
mod diagnosis_of_links;
mod diagnosis_of_options;
mod diagnosis_of_packages;
mod diagnosis_of_setups;
mod docs;
mod environments;
mod faults;
mod fix;
mod generated;
mod hand_edits;
mod host_compiler;
mod layouts;
mod library;
mod matrix;
mod overlay;
mod pairings;
mod patches;
mod planted;
mod projects;
mod provoking;
mod pytorch;
mod released;
mod sharing;
mod substitute;
#[path = "../support/mod.rs"]
mod support;
mod toolchain;
mod twin;
mod two_commands;
mod verify;

use support::*;
use toolchain::*;
