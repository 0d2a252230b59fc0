use std::io::{self, IsTerminal};
use std::path::Path;

use crate::model::{Error, Result, Status};
use crate::report::Reporter;
use crate::{fixes, host};

const USAGE: &str = "name a log file, or pipe the build in: make 2>&1 | cuda-hdrfix explain";

pub fn run(reporter: &Reporter, log: Option<&Path>) -> Result<Status> {
    let log = log.unwrap_or(Path::new("-"));
    if log == Path::new("-") && io::stdin().is_terminal() {
        reporter.note("paste the build's output, then press Ctrl-D");
    }
    let findings = host::open_input(log)
        .and_then(fixes::explain)
        .map_err(|error| Error::new(error, USAGE))?;
    let nothing = "recognised no known CUDA failure in this log. Errors go to standard \
        error, so capture them with `2>&1`. `cuda-hdrfix doctor` checks the \
        set-up itself.";
    reporter.findings(&findings, nothing);
    Ok(Status::of(&findings))
}
