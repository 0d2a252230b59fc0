//! The command line. The manual page and the completions are generated from this file too.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueHint};

const AFTER_HELP: &str = "\
Start with `cuda-hdrfix fix`, which `cuda-hdrfix revert` undoes. `cuda-hdrfix check` only looks.

Exit status: 0 fine, done or nothing to do; 1 check, doctor or explain found a problem; 2 could not do the job.";

/// Make nvcc build again on a newer glibc and gcc, reversibly
#[derive(Debug, Parser)]
#[command(name = "cuda-hdrfix", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make nvcc build; each change is first tested on a temporary copy of the toolkit
    Fix(Fix),
    /// Report where CUDA's math headers and the C library disagree; never writes
    Check(Verify),
    /// Patch CUDA's math headers to agree with the C library; needs no compiler
    Apply(Apply),
    /// Restore the original bytes of patched files, and remove what was added
    Revert(Revert),
    /// Write a checksummed patch for one toolkit
    Generate {
        /// Write to this file instead of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        with: With,
    },
    /// Run a build on fixed headers, leaving the toolkit untouched; needs no root
    Exec {
        /// The command and its arguments
        #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
        #[command(flatten)]
        consent: Consent,
    },
    /// The same for a whole shell: eval "$(cuda-hdrfix env)"
    Env {
        /// The language to print
        #[arg(long, value_name = "NAME", default_value = "sh")]
        shell: Shell,
        #[command(flatten)]
        consent: Consent,
    },
    /// Look for a broken CUDA set-up, and build a test program with the nvcc in use
    Doctor {
        /// Give up on the test build after this long
        #[arg(long, value_name = "SECONDS", default_value_t = 300)]
        verify_timeout: u32,
    },
    /// Name the cause of a failed build: cuda-hdrfix explain -- make
    Explain {
        /// The build's output [default: standard input]
        log: Option<PathBuf>,
        /// Run this build, show its output, explain a failure, and exit as it did
        #[arg(last = true, conflicts_with = "log", value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
    },
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Shell {
    #[value(aliases = ["bash", "zsh"])]
    Sh,
    Fish,
    #[value(alias = "tcsh")]
    Csh,
    Modulefile,
}

#[derive(Debug, Args)]
pub struct Consent {
    /// Let nvcc use a compiler that is too new for it; works for every kind of build, but NVIDIA does not support it
    #[arg(long)]
    pub allow_unsupported_compiler: bool,
}

#[derive(Debug, Args)]
pub struct With {
    /// Add this fix too; repeatable
    #[arg(long = "with", value_name = "ID", value_delimiter = ',', value_parser = crate::fixes::FIXES.map(|fix| fix.id))]
    pub ids: Vec<String>,
}

#[derive(Debug, Args)]
pub struct Fix {
    /// Test the changes and print them with their diff, but change nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub consent: Consent,
    #[command(flatten)]
    pub with: With,
    /// Leave the toolkit as it is, and make DIR a fixed copy of it, mostly of links; needs no root
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub into: Option<PathBuf>,
    /// Give up on a test build after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    pub verify_timeout: u32,
}

#[derive(Debug, Args)]
pub struct Verify {
    /// Test the result by compiling a small kernel with the toolkit's nvcc; needs no GPU
    #[arg(long)]
    pub verify: bool,
    /// Give up on nvcc after this long
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 60,
        requires = "verify"
    )]
    pub verify_timeout: u32,
}

#[derive(Debug, Args)]
pub struct Apply {
    /// Print the patch and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Apply this patch file instead of working out the edits; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ids", "config"])]
    pub patch: Option<PathBuf>,
    #[command(flatten)]
    pub with: With,
    /// Add the fixes and places that this file lists, if it exists; the package hooks give theirs
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub verify: Verify,
}

#[derive(Debug, Args)]
pub struct Revert {
    /// Print the reverse patch and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Revert a header that was edited after patching, keeping the edits
    #[arg(long, conflicts_with = "patch")]
    pub force: bool,
    /// Undo only this patch file
    #[arg(long, value_name = "FILE")]
    pub patch: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Which toolkits and C library")]
pub struct Options {
    /// Only this toolkit: its root, environment, project, parent folder, nvcc or python; repeatable
    /// [default: every toolkit found]
    #[arg(long, global = true, value_name = "PATH")]
    pub cuda: Vec<PathBuf>,
    /// Only the toolkits below this folder, however deep, outside package caches; repeatable
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub scan: Vec<PathBuf>,
    /// Take the C library's headers from this sysroot
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub sysroot: Option<PathBuf>,
    /// Take them from this host compiler's include path, and verify with it; fix makes it nvcc's default
    #[arg(long, global = true, value_name = "CXX", value_hint = ValueHint::CommandName)]
    pub ccbin: Option<PathBuf>,
    /// Work on the system under DIR: standard places only, environment ignored, no program run
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub root: Option<PathBuf>,
    /// Succeed when there is no toolkit, or no C library headers
    #[arg(long, global = true)]
    pub missing_ok: bool,
    /// Print one JSON document
    #[arg(long, global = true, help_heading = "Output")]
    pub json: bool,
    /// Print nothing unless something changed or failed
    #[arg(short, long, global = true, help_heading = "Output")]
    pub quiet: bool,
    /// Show every declaration that clashes, and every toolkit in full
    #[arg(short, long, global = true, help_heading = "Output")]
    pub verbose: bool,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Output"
    )]
    pub color: ColorChoice,
}
