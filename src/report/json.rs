//! The JSON document. `docs/schema.json` is made from these types: keys may be added, never changed.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use crate::model;

macro_rules! forms {
    ($($form:item)*) => {$(
        #[derive(Default, Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        $form
    )*};
}

forms! {
    /// What cuda-hdrfix prints with --json. Later releases may add keys and states.
    pub struct Document {
        pub schema: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub findings: Option<Vec<Finding>>,
        /// From explain, if no finding explains it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub first_error: Option<Evidence>,
        /// From doctor, and from explain where it tried the set-up: nvcc built a test program, and nothing was found wrong.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ready: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub setup: Option<Setup>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub toolkits: Option<Vec<Toolkit>>,
        /// The variables that exec and env set. One that is null is to be unset.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub environment: Option<BTreeMap<&'static str, Option<String>>>,
        /// Failures that belong to no toolkit.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub errors: Vec<Error>,
    }
    pub struct Toolkit {
        include_dir: String,
        cuda_version: Option<String>,
        libc: Option<Libc>,
        cmake_libc: Option<Libc>,
        /// When the command ended.
        state: model::State,
        changed: bool,
        /// When the command began.
        mismatches: Vec<Mismatch>,
        damage: Vec<Damage>,
        /// The fixes that nvcc still needs when the command has ended.
        needs: Vec<model::Need>,
        /// Those that the command made, or in a dry run would make.
        fixes: Vec<model::Made>,
        /// From fix: the kinds of build that still fail, although plain nvcc works.
        unreached: Vec<Unreached>,
        /// The folder that fix --into made a twin.
        twin: Option<String>,
        patch: Option<String>,
        verification: Option<Verification>,
        warnings: Vec<String>,
        error: Option<Error>,
        /// What the report suggests running next.
        commands: Vec<String>,
    }
    struct Unreached { builds: String, reason: String }
    struct Libc { header: String, version: Option<String> }
    struct Site { file: String, line: usize }
    struct Mismatch {
        function: String,
        parameters: Vec<String>,
        /// Null where only CUDA's own declarations disagree.
        libc: Option<Site>,
        fails: model::Fails,
        sites: Vec<Site>,
    }
    struct Damage { file: String, line: usize, cause: String, remedy: String }
    struct Verification {
        nvcc: String,
        passed: bool,
        /// nvcc rejected the plan, so the toolkit does not have it.
        rolled_back: bool,
        output: String,
        findings: Vec<Finding>,
    }
    pub struct Error { message: String, help: Vec<String> }
    pub struct Finding {
        id: &'static str,
        /// Either "certain" or "likely".
        certainty: &'static str,
        title: &'static str,
        evidence: Vec<Evidence>,
        cause: String,
        fixes: Vec<String>,
        commands: Vec<String>,
    }
    pub struct Evidence {
        /// Only for a line of a further log, which the first one names.
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        line: Option<usize>,
        text: String,
    }
    pub struct Setup {
        nvcc: Vec<Nvcc>,
        variables: Vec<Variable>,
        host_compiler: Option<Compiler>,
        mpif90: Option<Mpi>,
        pytorch: Option<PyTorch>,
        verification: Option<Verification>,
        unreached: Vec<Unreached>,
    }
    struct PyTorch { path: String, cuda_version: String }
    struct Nvcc { path: String, real_path: String, version: Option<String> }
    struct Variable { name: &'static str, value: String, include_dir: Option<String>, cuda_version: Option<String> }
    struct Compiler { path: String, family: &'static str, major: u32, limit: Option<u32> }
    struct Mpi { path: String, compiler: Option<String> }
}

fn path(path: &Path) -> String {
    path.to_string_lossy().into()
}

fn release(release: model::Release) -> String {
    release.to_string()
}

fn list<T, F>(items: impl IntoIterator<Item = T>, form: impl Fn(T) -> F) -> Vec<F> {
    items.into_iter().map(form).collect()
}

fn site(site: &model::Site) -> Site {
    Site {
        file: path(&site.file),
        line: site.line,
    }
}

fn commands(advice: &[model::Advice]) -> Vec<String> {
    advice
        .iter()
        .filter_map(|advice| advice.command.clone())
        .collect()
}

pub fn error(error: &model::Error) -> Error {
    let model::Error { message, help, .. } = error.clone();
    Error { message, help }
}

fn mismatch(mismatch: &model::Mismatch) -> Mismatch {
    Mismatch {
        function: mismatch.reference.name.clone(),
        parameters: mismatch.reference.parameters.clone(),
        libc: mismatch
            .libc
            .as_ref()
            .map(|_| site(&mismatch.reference.site)),
        fails: mismatch.fails,
        sites: list(&mismatch.lacking, |declaration| site(&declaration.site)),
    }
}

pub fn toolkit(verdict: &model::Verdict) -> Toolkit {
    let model::Verdict {
        outcome,
        next,
        findings,
        ..
    } = verdict;
    let survey = outcome.survey();
    let libc = |libc: &model::LibcUsed| Libc {
        header: path(&libc.place.math_header),
        version: libc.version.clone(),
    };
    let libcs = survey.map_or(&[][..], |survey| &survey.libcs);
    let comparison = survey
        .map(|survey| survey.comparison.clone())
        .unwrap_or_default();
    Toolkit {
        include_dir: path(&outcome.toolkit().include_dir),
        cuda_version: outcome.toolkit().release.map(release),
        libc: libcs.first().map(libc),
        cmake_libc: libcs.iter().find(|libc| libc.is_cmakes()).map(libc),
        state: outcome.state(),
        changed: outcome.has_changed(),
        mismatches: list(&comparison.mismatches, mismatch),
        damage: list(comparison.damage, |damage| Damage {
            file: path(&damage.site.file),
            line: damage.site.line,
            cause: damage.cause,
            remedy: damage.remedy,
        }),
        needs: outcome.needs().to_vec(),
        unreached: list(outcome.unreached(), unreached),
        fixes: outcome.made().to_vec(),
        twin: match outcome.effect() {
            model::Effect::Twin(folder, _) => Some(path(folder)),
            _ => None,
        },
        patch: outcome
            .effect()
            .patch()
            .map(|patch| String::from_utf8_lossy(patch).into()),
        verification: outcome.proof().map(|proof| Verification {
            rolled_back: matches!(outcome, model::Outcome::Refused(..)),
            ..verification(proof, findings)
        }),
        warnings: outcome.warnings().to_vec(),
        error: outcome.error().map(error),
        commands: commands(next),
    }
}

fn unreached(kind: &model::Unreached) -> Unreached {
    Unreached {
        builds: kind.builds(),
        reason: kind.reason(),
    }
}

fn verification(proof: &model::Proof, findings: &[model::Finding]) -> Verification {
    Verification {
        nvcc: path(&proof.nvcc),
        passed: proof.passed,
        rolled_back: false,
        output: proof.output.clone(),
        findings: list(findings, finding),
    }
}

pub fn evidence(evidence: &model::Evidence) -> Evidence {
    Evidence {
        file: evidence.file.as_deref().map(path),
        line: evidence.line,
        text: evidence.text.clone(),
    }
}

pub fn finding(finding: &model::Finding) -> Finding {
    Finding {
        id: finding.id,
        certainty: if finding.is_certain {
            "certain"
        } else {
            "likely"
        },
        title: finding.title,
        evidence: list(&finding.evidence, evidence),
        cause: finding.cause.clone(),
        fixes: list(&finding.fixes, ToString::to_string),
        commands: commands(&finding.fixes),
    }
}

/// `of_proof` are the findings in the output of its test build.
pub fn setup(setup: &model::Setup, of_proof: &[model::Finding]) -> Setup {
    Setup {
        nvcc: list(&setup.nvccs, |nvcc| Nvcc {
            path: path(&nvcc.path),
            real_path: path(&nvcc.real_path),
            version: nvcc.release.map(release),
        }),
        variables: list(&setup.variables, |variable| Variable {
            name: variable.name,
            value: path(&variable.value),
            include_dir: variable
                .toolkit
                .as_ref()
                .map(|toolkit| path(&toolkit.include_dir)),
            cuda_version: variable
                .toolkit
                .as_ref()
                .and_then(|toolkit| toolkit.release)
                .map(release),
        }),
        host_compiler: setup.compiler.as_ref().map(|compiler| Compiler {
            path: path(&compiler.chosen.program),
            family: compiler.family.name(),
            major: compiler.major,
            limit: compiler.limit,
        }),
        pytorch: setup.pytorch.as_ref().map(|pytorch| PyTorch {
            path: path(&pytorch.path),
            cuda_version: release(pytorch.release),
        }),
        verification: setup
            .proof
            .as_ref()
            .map(|proof| verification(proof, of_proof)),
        unreached: list(&setup.unreached, unreached),
        mpif90: setup.mpi_fortran.clone().map(|(wrapper, compiler)| Mpi {
            path: path(&wrapper),
            compiler,
        }),
    }
}

#[test]
fn the_published_schema_is_that_of_these_types() {
    let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
    let schema = settings.into_generator().into_root_schema_for::<Document>();
    let (text, published) = (format!("{:#}\n", schema.as_value()), "docs/schema.json");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(published, &text).unwrap();
    }
    assert_eq!(std::fs::read_to_string(published).unwrap(), text);
}
