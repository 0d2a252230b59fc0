use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use super::{Context, cures, exec};
use crate::diagnose::{self, Clues};
use crate::fixes;
use crate::host::{self, Watched};
use crate::model::{Error, Finding, Machine, Result, Status};
use crate::text::quote;

const USAGE: &str = "name a log file, or let it run the build: cuda-hdrfix explain -- make";

/// How each kind of compressed file starts, and the command that unpacks it.
const COMPRESSED: [(&[u8], &str); 5] = [
    (b"\x1f\x8b", "gzip -dc"),
    (b"\x28\xb5\x2f\xfd", "zstd -dc"),
    (b"\xfd7zXZ", "xz -dc"),
    (b"BZh9", "bzip2 -dc"),
    (b"PK\x03\x04", "unzip -p"),
];

/// Returns the exit status.
pub(super) fn run(context: &Context, log: Option<&Path>, command: &[OsString]) -> Result<u8> {
    let failed = |error| Error::new(error, USAGE);
    let mut clues = fixes::clues().map_err(failed)?;
    // `explain -- FILE` has always read that file.
    let is_log =
        |word: &OsString| word == "-" || Path::new(word).is_file() && which::which(word).is_err();
    let log = match command {
        [] => log.unwrap_or(Path::new("-")),
        [word] if is_log(word) => Path::new(word),
        _ => return watch(context, clues, command),
    };
    if log == Path::new("-") && io::stdin().is_terminal() {
        context
            .reporter
            .note("paste the build's output, then press Ctrl-D");
    }
    let (mut input, mut start) = (host::open_input(log).map_err(failed)?, Vec::new());
    (&mut input)
        .take(8)
        .read_to_end(&mut start)
        .map_err(failed)?;
    if let Some((_, unpack)) = COMPRESSED
        .iter()
        .find(|(magic, _)| start.starts_with(magic))
    {
        let help = format!("unpack it: {unpack} {} | cuda-hdrfix explain", quote(log));
        return Err(Error::in_file(log, "this log is compressed", help));
    }
    clues.read(start.chain(input), None).map_err(failed)?;
    Ok(Status::of(&conclude(context, clues, &[])) as u8)
}

fn watch(context: &Context, mut clues: Clues, command: &[OsString]) -> Result<u8> {
    context.reporter.leave_standard_output();
    let cannot_run = |error: io::Error| exec::cannot_run(&command[0], &error, "explain");
    let code = match Watched::start(command, context.options.json) {
        Ok(mut build) => clues
            .read(&mut build, None)
            .and_then(|()| build.exit_code()),
        Err(error)
            if error.kind() == io::ErrorKind::NotFound
                && Path::new(&command[0]).ends_with("nvcc") =>
        {
            clues
                .read(&b"nvcc: command not found"[..], None)
                .map(|()| Status::Failed as u8)
        }
        Err(error) => Err(error),
    };
    let code = code.map_err(cannot_run)?;
    if code != 0 {
        // The command tells the builder and the toolkit, where the output may not.
        clues
            .read(typed(command).as_bytes(), None)
            .map_err(cannot_run)?;
        conclude(context, clues, command);
    }
    Ok(code)
}

fn typed(command: &[OsString]) -> String {
    Vec::from_iter(command.iter().map(quote)).join(" ")
}

/// `command` is empty for a log.
fn conclude(context: &Context, mut clues: Clues, command: &[OsString]) -> Vec<Finding> {
    let (root, reporter) = (&context.pipeline.root, context.reporter);
    let first_error = clues.first_error();
    for file in clues.named_logs() {
        let read = root.open(&root.enclose(&file));
        if read.and_then(|log| clues.read(log, Some(&file))).is_err() {
            reporter.note(&format!(
                "the log points to {}, which is not here. Get that file, and run: cuda-hdrfix explain {}",
                file.display(), quote(file.file_name().unwrap_or_default())
            ));
        }
    }
    let toolkits = match context.toolkits_are_named() {
        true => host::named_toolkits(root, &context.options.cuda).0,
        false => host::search(root, None).unwrap_or_default(),
    };
    clues.machine = Machine {
        build: (!command.is_empty()).then(|| typed(command)),
        cmake_folder: host::build::cmake_folder(command).filter(|_| root.is_live),
        ..Machine::survey(root, &toolkits)
    };
    let findings = cures::fitted(context, &clues, diagnose::judge(&fixes::rules(), &clues));
    reporter.findings(&findings);
    if findings.is_empty() {
        reporter.nothing_recognised(first_error.as_ref());
    }
    if clues.is_translated() {
        reporter.note(
            "this log is translated, so causes may be missed. Get one in English with `LC_ALL=C` \
             before the build's command, or with `cuda-hdrfix explain -- COMMAND`",
        );
    }
    findings
}
