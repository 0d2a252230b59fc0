use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::time::Duration;

use super::{Context, doctor, exec};
use crate::diagnose::{self, Log};
use crate::host::{self, Watched};
use crate::model::{Cause, Error, Machine, Result, Scene, Status, Unexplained, Unreached};
use crate::text::quote;

const USAGE: &str = "name a log file, or let it run the build: cuda-hdrfix explain -- make";
const TRIAL_LIMIT: Duration = Duration::from_secs(300);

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
    if !command.is_empty() {
        return watch(context, command);
    }
    let (path, failed) = (log.unwrap_or(Path::new("-")), |error| {
        Error::new(error, USAGE)
    });
    if path == Path::new("-") && io::stdin().is_terminal() {
        context
            .reporter
            .note("paste the build's output, then press Ctrl-D");
    }
    let (mut input, mut start) = (host::open_input(path).map_err(failed)?, Vec::new());
    (&mut input)
        .take(8)
        .read_to_end(&mut start)
        .map_err(failed)?;
    if let Some((_, unpack)) = COMPRESSED
        .iter()
        .find(|(magic, _)| start.starts_with(magic))
    {
        let help = format!("unpack it: {unpack} {} | cuda-hdrfix explain", quote(path));
        return Err(Error::in_file(path, "this log is compressed", help));
    }
    let log = diagnose::read(start.chain(input)).map_err(failed)?;
    Ok(conclude(context, &log, &[]) as u8)
}

fn watch(context: &Context, command: &[OsString]) -> Result<u8> {
    context.reporter.leave_standard_output();
    let watched = match Watched::start(command, context.options.json) {
        Ok(mut build) => diagnose::read(&mut build).and_then(|log| Ok((log, build.exit_code()?))),
        Err(error)
            if error.kind() == io::ErrorKind::NotFound
                && Path::new(&command[0]).ends_with("nvcc") =>
        {
            diagnose::read(&b"nvcc: command not found"[..]).map(|log| (log, Status::Failed as u8))
        }
        Err(error) => Err(error),
    };
    let (log, code) = watched.map_err(|error| exec::cannot_run(&command[0], &error, "explain"))?;
    if code != 0 {
        conclude(context, &log, command);
    }
    Ok(code)
}

/// `command` is empty for a log.
fn conclude(context: &Context, log: &Log, command: &[OsString]) -> Status {
    let (machine, adviser) = (machine(context, command), context.adviser(context.check));
    let mut causes = diagnose::causes(&context.pipeline.root, &machine, log);
    let mut is_ready = None;
    if causes.iter().all(|cause| cause.is_vague) {
        let mut better = in_further_logs(context, &machine, log);
        if better.is_empty() && !command.is_empty() && context.pipeline.root.is_live {
            (is_ready, better) = by_trials(context, &machine, log, !causes.is_empty());
        }
        if !better.is_empty() {
            better
                .iter_mut()
                .for_each(|cause| cause.finding.is_certain = false);
            causes = better;
        }
    }
    let findings = adviser.findings(&machine, causes);
    context.reporter.findings(&findings);

    let first_error = log.first_error.as_ref().filter(|error| {
        let mut lines = findings.iter().map(|finding| &finding.evidence[0]);
        lines.all(|first| {
            first.file.is_none() && first.line > Some(error.line) && error.is_compilers()
        })
    });
    if findings.is_empty() || first_error.is_some() {
        let next = match is_ready {
            Some(false) => adviser.to_doctor("see what is wrong with it"),
            None if findings.is_empty() => adviser.to_doctor("test the set-up itself"),
            _ => Vec::new(),
        };
        let first_error = first_error.map(|error| error.evidence());
        let unexplained = Unexplained {
            first_error,
            is_ready,
            next,
        };
        context
            .reporter
            .unexplained(&unexplained, findings.is_empty());
    }
    if log.is_translated {
        context.reporter.note(
            "this log is translated, so causes may be missed. Get one in English with `LC_ALL=C` \
             before the build's command, or with `cuda-hdrfix explain -- COMMAND`",
        );
    }
    Status::of(&findings)
}

/// With the toolkit that the build would use first.
fn machine(context: &Context, command: &[OsString]) -> Machine {
    let (root, are_named) = (&context.pipeline.root, context.toolkits_are_named());
    let mut toolkits = match are_named {
        true => host::named_toolkits(root, &context.options.cuda).0,
        false => host::search(root, None).unwrap_or_default(),
    };
    if !are_named {
        toolkits.sort_by_key(|toolkit| !toolkit.nvcc().exists());
        let of_build =
            (root.is_live && !command.is_empty()).then(|| host::build::toolkit_of(root, command));
        toolkits = host::distinct(of_build.flatten().into_iter().chain(toolkits));
    }
    Machine {
        has_built: are_named || !command.is_empty(),
        build: (!command.is_empty()).then(|| Vec::from_iter(command.iter().map(quote)).join(" ")),
        cmake_folder: host::build::cmake_folder(command).filter(|_| root.is_live),
        ..Machine::survey(root, &toolkits)
    }
}

fn in_further_logs(context: &Context, machine: &Machine, log: &Log) -> Vec<Cause> {
    let (root, mut causes) = (&context.pipeline.root, Vec::new());
    for file in diagnose::named_logs(log, machine) {
        let Ok(further) = root.open(&root.enclose(&file)).and_then(diagnose::read) else {
            let name = quote(file.file_name().unwrap_or_default());
            context.reporter.note(&format!(
                "the log points to {}, which is not here. Get that file, and run: cuda-hdrfix explain {name}",
                file.display()
            ));
            continue;
        };
        for mut cause in diagnose::causes(root, machine, &further) {
            let evidence = cause.finding.evidence.iter_mut();
            evidence.for_each(|evidence| evidence.file = Some(file.clone()));
            causes.extend(Some(cause).filter(|cause| !cause.is_vague));
        }
    }
    causes
}

/// Whether the set-up passes `doctor`'s trials, and what they find that fits the build's failure.
fn by_trials(
    context: &Context,
    machine: &Machine,
    log: &Log,
    is_vague: bool,
) -> (Option<bool>, Vec<Cause>) {
    let root = &context.pipeline.root;
    let toolkits = Vec::from_iter(machine.installs.iter().map(|it| it.toolkit.clone()));
    let is_on_path = which::which("nvcc").is_ok() || context.toolkits_are_named();
    let tried = toolkits[..toolkits.len().min(1)].to_vec();
    let doctor::Examination { setup, causes, .. } =
        doctor::examine(context, tried, is_on_path, TRIAL_LIMIT);
    let (proof, error) = (setup.proof.as_ref(), log.first_error.as_ref());
    let passed = proof.is_some_and(|proof| proof.passed);
    let is_ready = Some(passed && causes.is_empty());
    let fails_alike = proof
        .zip(error)
        .is_some_and(|(proof, error)| error.is_in(&proof.output));
    if !(is_vague || fails_alike || diagnose::hides_nvcc(log)) {
        return (is_ready, Vec::new());
    }
    if !passed {
        return (is_ready, causes);
    }
    let is_met = |kind: &&Unreached| {
        matches!(kind, Unreached::Naming(_))
            && (kind.is_foreseen() || host::build::names_compiler(root))
    };
    let mut findings = Vec::from_iter(
        setup
            .unreached
            .iter()
            .filter(is_met)
            .map(diagnose::setup::of_unreached),
    );
    let cached = machine
        .cmake_folder
        .as_ref()
        .and_then(|it| host::build::in_cmake_cache(root, it));
    if findings.is_empty() && cached.is_some_and(|nvcc| !nvcc.is_absolute()) {
        findings.push(diagnose::setup::cached_failure());
    }
    let scene = machine
        .installs
        .first()
        .cloned()
        .map(Scene::of)
        .unwrap_or_default();
    let cause = |finding| Cause {
        finding,
        scene: scene.clone(),
        is_vague: false,
    };
    (is_ready, findings.into_iter().map(cause).collect())
}
