//! The third stage: real nvcc judges a plan on a private twin, which no other build can see.

use std::path::{Path, PathBuf};

use super::trials::{Results, Trial, foreseen};
use super::{Approved, Destination, Job, Pipeline, Stop, refused};
use crate::edit::SPECIFIER;
use crate::fixes::route;
use crate::host::{Request, build_with_clang, pytorch, trust};
use crate::interrupt::Scratch;
use crate::model::{
    Effect, Entry, Error, Header, Input, Outcome, Part, Plan, Proof, Result, Setup, Survey,
};
use crate::store;

impl Pipeline<'_> {
    /// A plan that nvcc rejects is still approved, unless the plan is to blame.
    pub(super) fn prove(&self, survey: Survey, plan: Plan, job: Job) -> Result<Approved, Stop> {
        if job.proof.is_none() {
            return Ok(Approved::new(survey, plan, None));
        }
        (self.note)(&format!(
            "compiling a test kernel with {}",
            survey.toolkit.nvcc().display()
        ));
        let twin = private_twin(&survey, &plan, job).map_err(refused(&survey))?;
        let compile = |twin: Option<&PrivateTwin>| -> Result<Proof> {
            let (toolkit, trials) = (
                &survey.toolkit,
                vec![Trial::required("", job.request, Input::Kernel)],
            );
            Ok(self
                .try_all(
                    toolkit,
                    &toolkit.nvcc(),
                    twin.map(PrivateTwin::path),
                    trials,
                    job,
                )?
                .proof)
        };
        let after = compile(twin.as_ref()).map_err(refused(&survey))?;
        if !after.passed
            && twin.is_some()
            && compile(None).is_ok_and(|before| is_worse(&plan, &before, &after))
        {
            let error = Error::in_file(
                &after.nvcc,
                "the patch would make things worse for this nvcc, so it was not written",
                "please report this, with nvcc's output and that of `cuda-hdrfix doctor`",
            );
            return Err(Box::new(Outcome::Refused(survey, Some(after), error)));
        }
        Ok(Approved::new(survey, plan, Some(after)))
    }

    /// For `doctor`: what a build in this shell would meet. `None` if there is no nvcc to run.
    /// `survey` is that of the set-up's first toolkit.
    pub fn prove_setup(
        &self,
        setup: &Setup,
        survey: Option<&Survey>,
        job: Job,
    ) -> Result<Option<Results>> {
        let Some(toolkit) = setup.toolkits.first().filter(|_| setup.is_live) else {
            return Ok(None);
        };
        let nvcc = match setup.nvccs.first() {
            _ if !setup.goes_by_path => toolkit.nvcc(),
            Some(nvcc) => nvcc.path.clone(),
            None => return Ok(None),
        };
        (self.note)(&format!("building a test program with {}", nvcc.display()));
        let mut trials = vec![Trial::required(
            "with the settings of this shell",
            Request {
                sysroot: None,
                ..job.request
            },
            Input::Program,
        )];
        trials.extend(Trial::with_sysroot(job.request));
        let is_taken = |pytorch: &Part| pytorch::best_toolkit(pytorch.release, [toolkit]).is_some();
        let dialect = setup
            .dialect
            .filter(|_| setup.has_python_headers && setup.pytorch.iter().any(is_taken));
        trials.extend(dialect.map(|dialect| {
            Trial::required(
                "as a PyTorch extension",
                job.request,
                Input::Extension(dialect),
            )
        }));
        let survey = survey.filter(|_| job.request.ccbin.is_none());
        trials.extend(survey.iter().flat_map(|survey| {
            Trial::of_builders(&survey.compilers, survey.compiler.as_ref(), job.request)
        }));
        let mut results = self.try_all(toolkit, &nvcc, None, trials, job)?;
        if let Some(facts) = survey.map(|survey| &survey.compilers) {
            results
                .unreached
                .extend(foreseen(&route::present(facts), facts));
        }
        Ok(Some(results))
    }

    /// With the toolkit's files as in `planned`. `None` unless `CUDACXX` names a clang.
    pub fn prove_with_clang(
        &self,
        survey: &Survey,
        planned: &[Header],
        job: Job,
    ) -> Result<Option<Proof>> {
        let Some((clang, limit)) = survey.named_clang().zip(job.proof) else {
            return Ok(None);
        };
        trust::objection(&self.root, &survey.toolkit).map_or(Ok(()), Err)?;
        (self.note)("building a test program with the clang that CUDACXX names");
        let is_edited = |(new, old): &(&Header, &Header)| {
            new.name.starts_with("crt/") && new.bytes != old.bytes
        };
        let edited = planned.iter().zip(&survey.files).filter(is_edited);
        let edited = Vec::from_iter(edited.map(|(new, _)| new));
        let proof = build_with_clang(clang, &survey.toolkit, &edited, job.request.sysroot, limit);
        proof.map(Some).map_err(|error| {
            let help = "see that TMPDIR is writable, or allow more time with `--verify-timeout`";
            Error::in_file(&clang.program, format!("could not run: {error}"), help)
        })
    }
}

pub struct PrivateTwin {
    /// It ends in the path that the plan is for, so that whatever nvcc cannot take in that path shows.
    path: PathBuf,
    _folder: Scratch,
}

impl PrivateTwin {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// `None` if the plan changes nothing, so that the toolkit itself can be tried.
pub fn private_twin(survey: &Survey, plan: &Plan, job: Job) -> Result<Option<PrivateTwin>> {
    if plan.changes.is_empty() {
        return Ok(None);
    }
    let folder = Scratch::new()
        .map_err(|error| Error::new(error, "set TMPDIR to a folder that you can write to"))?;
    let has_scripts = !survey.layout.is_relocatable || plan.added.values().any(Entry::is_script);
    if has_scripts && !store::can_run_from(folder.path()) {
        let cause = "this file system is mounted noexec, so a temporary copy of the toolkit cannot run here";
        return Err(Error::in_file(
            &std::env::temp_dir(),
            cause,
            "set TMPDIR to another folder",
        ));
    }
    let real = match job.destination {
        Destination::Twin(twin) => twin,
        _ => survey.toolkit.prefix(),
    };
    if has_scripts && real.as_os_str().as_encoded_bytes().contains(&b':') {
        return Err(Error::in_file(
            real,
            "this path has a colon, so the fix's scripts cannot go on nvcc's PATH",
            "move the toolkit, or make a fixed copy of it elsewhere with `fix --into FOLDER`",
        ));
    }
    let path = PathBuf::from_iter(
        [folder.path().as_os_str()]
            .into_iter()
            .chain(real.iter().skip(1)),
    );
    store::twin::make(&path, survey, plan, None)
        .map_err(|error| error.with_help("or set TMPDIR to another folder"))?;
    Ok(Some(PrivateTwin {
        path,
        _folder: folder,
    }))
}

fn is_worse(plan: &Plan, before: &Proof, after: &Proof) -> bool {
    let edited = || {
        plan.changes
            .iter()
            .map(|change| change.name)
            .filter(|name| !name.is_empty())
    };
    let blames_edits = |proof: &Proof| {
        let mut errors = proof
            .output
            .lines()
            .filter_map(|line| line.split_once(": error"));
        errors.any(|(place, message)| {
            message.contains(SPECIFIER) || edited().any(|name| place.contains(name))
        })
    };
    before.passed || blames_edits(after) && !blames_edits(before)
}

/// The error for a failed proof that the plan is not to blame for.
pub fn shortfall(proof: &Proof, effect: &Effect) -> Option<Error> {
    let cause = match effect {
        _ if proof.passed => return None,
        Effect::Written(_) => "this nvcc still fails, for another reason; the patch was kept",
        _ => "this nvcc fails to compile a test kernel",
    };
    Some(Error::in_file(
        &proof.nvcc,
        cause,
        "put that right, then run `cuda-hdrfix check --verify`",
    ))
}
