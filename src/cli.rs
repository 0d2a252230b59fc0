//! The command line. The manual page and the completions are generated from this file too.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueHint};

const AFTER_HELP: &str = "\
Start with `cuda-hdrfix check`. Then run `cuda-hdrfix apply`, which `cuda-hdrfix revert` undoes.

Exit status: 0 fine, done or nothing to do; 1 check, doctor or explain found a problem; 2 could not do the job.";

/// Fix nvcc's "exception specification is incompatible" errors on a newer glibc, reversibly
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
    /// Report where CUDA's math headers and the C library disagree; never writes
    Check(Verify),
    /// Patch CUDA's math headers to agree with the C library
    Apply(Apply),
    /// Restore the original bytes of patched headers
    Revert(Revert),
    /// Write a checksummed patch for one toolkit
    Generate {
        /// Write to this file instead of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Run a build on fixed headers, leaving the toolkit untouched; needs no root
    Exec {
        /// The command and its arguments
        #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
    },
    /// The same for a whole shell: eval "$(cuda-hdrfix env)"
    Env,
    /// Look for a broken CUDA set-up before a build
    Doctor,
    /// Name the cause of a failed build: make 2>&1 | cuda-hdrfix explain
    Explain {
        /// The build's output [default: standard input]
        log: Option<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub struct Verify {
    /// Prove the result by compiling a small kernel with the toolkit's nvcc; needs no GPU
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
    #[arg(long, value_name = "FILE")]
    pub patch: Option<PathBuf>,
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
    /// Only this toolkit: its root, environment, include folder, header or nvcc; repeatable
    /// [default: every toolkit found]
    #[arg(long, global = true, value_name = "PATH")]
    pub cuda: Vec<PathBuf>,
    /// Take the C library's headers from this sysroot
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub sysroot: Option<PathBuf>,
    /// Take them from this host compiler's include path, and verify with it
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
