use std::io::{self, IsTerminal};
use std::path::Path;

use crate::diagnose;
use crate::model::{Error, Result, Status};
use crate::report::Reporter;

const USAGE: &str = "name a log file, or pipe the build in: make 2>&1 | cuda-hdrfix explain";

pub fn run(reporter: &Reporter, log: Option<&Path>) -> Result<Status> {
    let findings = match log.filter(|path| *path != Path::new("-")) {
        Some(path) => fs_err::File::open(path).and_then(diagnose::explain),
        None => {
            if io::stdin().is_terminal() {
                reporter.note("paste the build's output, then press Ctrl-D");
            }
            diagnose::explain(io::stdin().lock())
        }
    };
    let findings = findings.map_err(|error| Error::new(error, USAGE))?;
    let nothing = "recognised no known CUDA failure in this log. Errors go to standard \
        error, so capture them with `2>&1`. `cuda-hdrfix doctor` checks the \
        set-up itself.";
    Ok(reporter.findings(&findings, nothing))
}
