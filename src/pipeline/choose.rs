//! For a build: takes the routes in order, until nvcc builds on one.

use super::prove::{PrivateTwin, private_twin};
use super::trials::{Results, Trial, foreseen};
use super::{Approved, Destination, Goal, Job, Pipeline, Stop, refused};
use crate::fixes::{self, obstacle, route};
use crate::model::{
    Compiler, Error, ErrorKind, Family, Input, Outcome, Plan, Proof, Result, Route, Survey,
};
use crate::store;

impl Pipeline<'_> {
    /// A clang in `CUDACXX` must build as well. If only one of the two does, that one keeps its fixes.
    pub(super) fn choose(&self, survey: Survey, job: Job) -> Result<Approved, Stop> {
        let mut approved = self.choose_for_nvcc(survey, job)?;
        let Approved { survey, plan, .. } = &approved;
        let proof = self.prove_with_clang(survey, &plan.files, job);
        match proof.map_err(refused(survey))? {
            Some(proof) if !proof.passed => {
                let cause = "no fix makes this clang build CUDA code with this toolkit";
                let help =
                    "deal with what clang reports above, or unset CUDACXX to build with nvcc";
                approved.shortfall = Some(Error::in_file(&proof.nvcc, cause, help));
                approved.proof = Some(proof);
            }
            proof => approved.proof = approved.proof.or(proof),
        }
        Ok(approved)
    }

    fn choose_for_nvcc(&self, survey: Survey, job: Job) -> Result<Approved, Stop> {
        let mut usable = route::usable(&survey.compilers, job.terms());
        if job.proof.is_none() {
            let route = usable
                .next()
                .unwrap_or_else(|| route::present(&survey.compilers));
            let (survey, plan) = self
                .plan_route(&survey, &route, job)
                .map_err(refused(&survey))?;
            return Ok(Approved::new(survey, plan, None));
        }
        let mut last = None;
        for route in usable {
            let (tried, mut plan) = self
                .plan_route(&survey, &route, job)
                .map_err(refused(&survey))?;
            let results = self
                .prove_route(&tried, &plan, job)
                .map_err(refused(&tried))?;
            if results.proof.passed {
                let excess = route.compiler.as_ref().and_then(Compiler::excess);
                plan.warnings.extend(excess.map(|excess| {
                    format!("{excess}. nvcc now uses it, but NVIDIA does not support that")
                }));
                plan.warnings.extend(results.warnings);
                let unreached = results
                    .unreached
                    .into_iter()
                    .chain(foreseen(&route, &tried.compilers))
                    .collect();
                return Ok(Approved {
                    unreached,
                    ..Approved::new(tried, plan, Some(results.proof))
                });
            }
            last = Some(results.proof);
        }
        self.give_up(survey, last, job)
    }

    fn plan_route(&self, survey: &Survey, route: &Route, job: Job) -> Result<(Survey, Plan)> {
        let survey = self.on_route(survey.clone(), route, job)?;
        let even_if_masked =
            matches!(job.goal, Goal::Build { even_if_masked, .. } if even_if_masked);
        let needs = survey
            .needs
            .iter()
            .filter(|need| even_if_masked || !need.is_masked);
        // Where nothing is wrong, `exec` just runs its command.
        let is_due = job.proof.is_some()
            || route.is_whole_build
            || !survey.needs.is_empty()
            || survey.lacks_link_names()
            || survey.compiler.iter().any(|it| it.family == Family::Clang);
        let useful = fixes::useful(&survey).filter(|_| is_due);
        let asked = Vec::from_iter(
            needs
                .filter_map(|need| fixes::named(need.fix))
                .chain(useful)
                .chain(job.goal.with().iter().copied()),
        );
        let plan = self.plan_with(&survey, route, &asked)?;
        self.expect_programs(&survey, &plan.added)?;
        Ok((survey, plan))
    }

    fn prove_route(&self, survey: &Survey, plan: &Plan, job: Job) -> Result<Results> {
        let toolkit = &survey.toolkit;
        // No time goes into a proof whose plan could not be written.
        if job.destination == Destination::Toolkit && !plan.changes.is_empty() {
            store::expect_writable(&toolkit.crt)?;
        }
        let twin = private_twin(survey, plan, job)?;
        let on = match Vec::from_iter(plan.made.iter().map(|made| made.fix)) {
            fixes if fixes.is_empty() => "the toolkit as it is".to_owned(),
            fixes => format!("a temporary copy, fixed with: {}", fixes.join(", ")),
        };
        (self.note)(&format!("building a test program on {on}"));
        let trials = Trial::of_route(&survey.compilers, &plan.route, job.request);
        self.try_all(
            toolkit,
            &toolkit.nvcc(),
            twin.as_ref().map(PrivateTwin::path),
            trials,
            job,
        )
    }

    /// The fixes of another release may be unsound, and a clang in `CUDACXX` does not need nvcc. So the
    /// first are brought up to date even so, and the second gets its own.
    fn give_up(&self, survey: Survey, proof: Option<Proof>, job: Job) -> Result<Approved, Stop> {
        let may_write = match job.destination {
            Destination::Twin(_) => true,
            destination => {
                destination == Destination::Toolkit && store::is_writable(&survey.toolkit.crt)
            }
        };
        let with = job.goal.with();
        let has_clang = survey.named_clang().is_some() || with.iter().any(|fix| fix.is_for_clang());
        if !(may_write && (has_clang || survey.needs.iter().any(|need| need.is_outdated))) {
            let error = failure(&survey, proof.as_ref(), job, "nothing was written");
            return Err(Box::new(Outcome::Refused(survey, proof, error)));
        }
        let for_clang = fixes::for_clang(&survey).filter(|_| has_clang);
        let basic = Vec::from_iter(fixes::basic().chain(for_clang).chain(with.iter().copied()));
        let plan = self
            .plan_with(&survey, &route::present(&survey.compilers), &basic)
            .map_err(refused(&survey))?;
        let effect = match has_clang {
            true => "this stops only builds that use nvcc",
            false => "its earlier fixes were only brought up to date",
        };
        let error = failure(&survey, proof.as_ref(), job, effect);
        Ok(Approved {
            shortfall: Some(error),
            ..Approved::new(survey, plan, proof)
        })
    }
}

fn failure(survey: &Survey, proof: Option<&Proof>, job: Job, effect: &str) -> Error {
    let (nvcc, facts) = (survey.toolkit.nvcc(), &survey.compilers);
    let Some((compiler, excess)) =
        obstacle::refused(facts).and_then(|compiler| Some((compiler.clone(), compiler.excess()?)))
    else {
        let cause = format!("no fix makes this nvcc build; {effect}");
        let help = "deal with what nvcc reports above, then run the command again";
        return Error::in_file(&nvcc, cause, help).with_kind(ErrorKind::NoBuild);
    };
    let reason = match proof {
        Some(proof) if proof.input == Input::Types => "its standard library disagrees with the older compiler's, so one program cannot use both".to_owned(),
        _ => obstacle::reason(facts, job.terms(), &compiler),
    };
    Error {
        kind: ErrorKind::NoCompiler,
        message: format!("{}: {excess}, and {reason}; {effect}", nvcc.display()),
        help: Vec::new(),
    }
}
