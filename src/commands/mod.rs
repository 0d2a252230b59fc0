//! One file for each verb. They only wire the command line to the pipeline and the report.

mod apply;
mod doctor;
mod exec;
mod explain;
mod fix;
mod generate;
mod patch_option;
mod revert;
mod with_option;

use std::path::Path;
use std::time::Duration;

use crate::advice::{Adviser, Occasion};
use crate::cli::{Cli, Command, Options, Verify};
use crate::diagnose;
use crate::host::environment::{self, Variables};
use crate::host::{self, Request, Root, origin};
use crate::model::{
    Error, ErrorKind, Finding, Found, Machine, Outcome, Result, Status, Toolkit, Verdict,
};
use crate::pipeline::{Destination, Goal, Job, Pipeline};
use crate::report::Reporter;

/// What every verb needs.
struct Context<'a> {
    options: &'a Options,
    reporter: &'a Reporter,
    pipeline: Pipeline<'a>,
    /// The job of `check`, from which the others are made.
    check: Job<'a>,
    occasion: Occasion,
    /// What an earlier overlay had set, as it is without that.
    withdrawn: Variables,
    /// In place of the hooks' file.
    config: Option<&'a Path>,
}

/// Returns the exit status.
pub fn run(cli: &Cli) -> u8 {
    let lists_findings = matches!(
        cli.command,
        Command::Doctor { .. } | Command::Explain { .. }
    );
    let reporter = Reporter::new(&cli.options, lists_findings);
    let code = dispatch(cli, &reporter).unwrap_or_else(|error| {
        if forgives(&cli.options, &error) {
            reporter.note(&format!("nothing to do: {}", error.message));
        } else {
            reporter.error(&error);
        }
        Status::Fine as u8
    });
    if reporter.finish() {
        code
    } else {
        Status::Failed as u8
    }
}

fn dispatch(cli: &Cli, reporter: &Reporter) -> Result<u8> {
    let withdrawn = match cli.command {
        // SAFETY: no thread has been started yet.
        Command::Fix(_) | Command::Exec { .. } | Command::Env { .. } => unsafe {
            environment::withdraw_overlay()
        },
        _ => Variables::new(),
    };
    let check = Job {
        goal: Goal::Check,
        request: request(cli)?,
        proof: None,
        destination: Destination::DryRun,
    };
    let pipeline = Pipeline {
        root: Root::new(cli.options.root.as_deref())?,
        note: &|message| reporter.note(message),
        analyst: Default::default(),
    };
    let context = Context {
        options: &cli.options,
        reporter,
        occasion: match cli.command {
            Command::Doctor { .. } => Occasion::Doctor,
            Command::Explain { .. } => Occasion::Explain,
            _ => Occasion::Report,
        },
        withdrawn,
        config: match &cli.command {
            Command::Apply(apply) => apply.config.as_deref(),
            _ => None,
        },
        pipeline,
        check,
    };
    let status = match &cli.command {
        Command::Check(verify) => Ok(context.run(
            &context.toolkits()?,
            Job {
                proof: time_limit(verify),
                ..check
            },
        )),
        Command::Apply(arguments) => apply::run(&context, arguments),
        Command::Revert(arguments) => revert::run(&context, arguments),
        Command::Fix(arguments) => fix::run(&context, arguments),
        Command::Generate { output, with } => generate::run(&context, output.as_deref(), with),
        Command::Exec { command, consent } => exec::run(&context, command, consent),
        Command::Env { shell, consent } => exec::print_environment(&context, *shell, consent),
        Command::Doctor { verify_timeout } => {
            doctor::run(&context, Duration::from_secs((*verify_timeout).into()))
        }
        Command::Explain { log, command } => {
            return explain::run(&context, log.as_deref(), command);
        }
    };
    Ok(status? as u8)
}

fn request(cli: &Cli) -> Result<Request<'_>> {
    let options = &cli.options;
    let is_fix = matches!(cli.command, Command::Fix(_));
    let verifies = match &cli.command {
        Command::Check(verify) => verify.verify,
        Command::Apply(apply) => apply.verify.verify,
        _ => is_fix,
    };
    // clap sees no conflict between a global option before the verb and a flag after it.
    if options.root.is_some() && (verifies || options.ccbin.is_some()) {
        let option = if is_fix {
            "fix"
        } else if verifies {
            "--verify"
        } else {
            "--ccbin"
        };
        return Err(Error::new(
            format!("`{option}` runs a program, which `--root` rules out"),
            "leave out one of them, or run inside that system with chroot",
        ));
    }
    Ok(Request {
        sysroot: options.sysroot.as_deref(),
        ccbin: options.ccbin.as_deref(),
        command_line: match &cli.command {
            Command::Exec { command, .. } if Path::new(&command[0]).ends_with("nvcc") => {
                &command[1..]
            }
            _ => &[],
        },
        may_run_python: match &cli.command {
            Command::Exec { command, .. } => host::build::runs_python(command),
            _ => true,
        },
        is_plain: is_fix,
        default: None,
        may_run_nvcc: verifies
            || matches!(
                cli.command,
                Command::Exec { .. } | Command::Env { .. } | Command::Doctor { .. }
            ),
    })
}

fn time_limit(arguments: &Verify) -> Option<Duration> {
    arguments
        .verify
        .then(|| Duration::from_secs(arguments.verify_timeout.into()))
}

fn toolkit_unless(dry_run: bool) -> Destination<'static> {
    if dry_run {
        Destination::DryRun
    } else {
        Destination::Toolkit
    }
}

fn forgives(options: &Options, error: &Error) -> bool {
    error.kind == ErrorKind::Missing && options.missing_ok
}

impl Context<'_> {
    fn toolkits_are_named(&self) -> bool {
        !self.options.cuda.is_empty()
    }

    /// Never empty. A bad `--cuda` among good ones is reported, and does not stop them.
    fn toolkits(&self) -> Result<Vec<Toolkit>> {
        let (root, Options { cuda, scan, .. }) = (&self.pipeline.root, self.options);
        if cuda.is_empty() && scan.is_empty() {
            return host::search(root, self.config);
        }
        let (mut toolkits, mut errors) = host::named_toolkits(root, cuda);
        for folder in scan {
            match host::scanned_toolkits(root, folder, self.pipeline.note) {
                Ok(found) => toolkits = host::distinct(toolkits.into_iter().chain(found)),
                Err(error) => errors.push(error),
            }
        }
        let fatal = errors.pop_if(|_| toolkits.is_empty());
        for error in errors.iter().filter(|error| !forgives(self.options, error)) {
            self.reporter.error(error);
        }
        fatal.map_or(Ok(toolkits), Err)
    }

    /// For a verb whose result, such as "a patch", is for a single toolkit.
    fn only_one(mut toolkits: Vec<Toolkit>, result: &str) -> Result<Toolkit> {
        if toolkits
            .iter()
            .any(|toolkit| toolkit.found != Found::Further)
        {
            toolkits.retain(|toolkit| toolkit.found != Found::Further);
        }
        if toolkits.len() == 1 {
            return Ok(toolkits.remove(0));
        }
        let choice =
            |toolkit: &Toolkit| format!("--cuda {}", crate::text::quote(&toolkit.include_dir));
        let choices: Vec<String> = toolkits.iter().map(choice).collect();
        Err(Error::new(
            format!(
                "{result} is for one toolkit, and there are {}",
                choices.len()
            ),
            format!("choose one with {}", choices.join(" or ")),
        ))
    }

    /// A twin is fixed by making it again. `apply` edits it in place instead, where it can.
    fn original_to_remake(&self, toolkit: &Toolkit, job: Job) -> Option<Toolkit> {
        let (root, twin) = (&self.pipeline.root, toolkit.twin.as_deref()?);
        let record = origin::Origin::read(twin)
            .filter(|_| root.is_live && job.destination == Destination::Toolkit)?;
        let is_wanted = match job.goal {
            Goal::Build { .. } => true,
            Goal::Mend { .. } => twin != toolkit.prefix() && record.staleness(root, twin).is_some(),
            _ => false,
        };
        let is_trusted =
            toolkit.found == Found::ByName || host::trust::may_run(&twin.join(origin::ORIGIN));
        let original = Toolkit::in_include_dir(root, &record.include_dir)
            .filter(|_| is_wanted && is_trusted)?;
        Some(Toolkit {
            found: toolkit.found,
            ..original
        })
    }

    fn verdict(&self, toolkit: &Toolkit, job: Job) -> Verdict {
        let original = self.original_to_remake(toolkit, job);
        let (toolkit, job) = match original.as_ref().zip(toolkit.twin.as_deref()) {
            Some((original, twin)) => (
                original,
                Job {
                    destination: Destination::Twin(twin),
                    ..job
                },
            ),
            None => (toolkit, job),
        };
        let outcome = match self.pipeline.run(toolkit, job) {
            Outcome::Unread(toolkit, error) if forgives(self.options, &error) => {
                Outcome::Skipped(toolkit)
            }
            outcome => outcome,
        };
        let findings = self.findings_of_proof(&outcome);
        Verdict {
            next: self.adviser(job).next(&[&outcome]),
            news: diagnose::news(&outcome, &findings),
            findings,
            outcome,
        }
    }

    fn findings_of_proof(&self, outcome: &Outcome) -> Vec<Finding> {
        let Some(proof) = outcome.proof().filter(|proof| !proof.passed) else {
            return Vec::new();
        };
        let root = &self.pipeline.root;
        let machine = Machine::survey(root, std::slice::from_ref(outcome.toolkit()));
        let causes = diagnose::causes_in(root, &machine, &proof.output);
        self.adviser(self.check).findings(&machine, causes)
    }

    /// A build will most likely fail, and its own error will not say why.
    fn warn_of_other_releases(&self, toolkit: &Toolkit, is_for_pytorch: bool) {
        let root = &self.pipeline.root;
        let causes = diagnose::setup::other_releases(root, toolkit, is_for_pytorch);
        if causes.is_empty() {
            return;
        }
        let machine = Machine::survey(root, std::slice::from_ref(toolkit));
        for finding in self.adviser(self.check).findings(&machine, causes) {
            let note = format!("{} To cure that, {}", finding.cause, finding.fixes[0]);
            self.reporter.note(&note);
        }
    }

    fn adviser<'a>(&'a self, job: Job<'a>) -> Adviser<'a> {
        Adviser {
            pipeline: &self.pipeline,
            job,
            root: self.options.root.as_deref(),
            occasion: self.occasion,
        }
    }

    /// Does `job` for each toolkit, and reports. One that fails does not stop the others.
    fn run(&self, toolkits: &[Toolkit], job: Job) -> Status {
        let verdicts: Vec<Verdict> = toolkits
            .iter()
            .map(|toolkit| self.verdict(toolkit, job))
            .collect();
        let outcomes: Vec<&Outcome> = verdicts.iter().map(|verdict| &verdict.outcome).collect();
        let prints_patch = !matches!(job.goal, Goal::Check)
            && matches!(
                job.destination,
                Destination::DryRun | Destination::PatchFile(_)
            );
        self.reporter
            .verdicts(&verdicts, &self.adviser(job).next(&outcomes), prints_patch);
        for toolkit in toolkits.iter().filter(|_| job.proof.is_some()) {
            self.warn_of_other_releases(toolkit, false);
        }
        outcomes
            .iter()
            .map(|outcome| outcome.status())
            .max()
            .unwrap_or(Status::Fine)
    }
}
