//! The first stage: what the toolkit holds, and what is wrong with it.

use super::{Destination, Goal, Job, Pipeline, mend};
use crate::analysis::side_by_side;
use crate::edit::History;
use crate::fixes;
use crate::host::overlay::{self, Origin};
use crate::host::{layout, libc, limit};
use crate::model::{Comparison, Damage, Header, LibcUsed, Result, Site, State, Survey, Toolkit};

impl Pipeline<'_> {
    pub(super) fn survey(&self, toolkit: &Toolkit, job: Job) -> Result<Survey> {
        let stored = toolkit.read_files(&self.root, fixes::files())?;
        let files = Vec::from_iter(stored.iter().map(|file| file.without_link_stamp().0));
        let (state, present) = mend::recorded(&files)?;
        let recorded = Survey {
            toolkit: toolkit.clone(),
            files,
            present,
            state,
            ..Survey::default()
        };
        match job.goal {
            Goal::Check => self.as_this_shell_sees_it(self.compared(recorded, job)?),
            Goal::Mend { .. } | Goal::Build { .. } => self.compared(recorded, job),
            _ => {
                let (layout, added) = layout::survey(
                    &self.root,
                    toolkit,
                    &recorded.manifest().layers()?.block.added,
                );
                Ok(Survey {
                    layout,
                    added,
                    ..recorded
                })
            }
        }
    }

    /// With all that the fixes need to know, and what they make of it.
    pub(super) fn compared(&self, survey: Survey, job: Job) -> Result<Survey> {
        let (root, toolkit, request) = (&self.root, survey.toolkit.clone(), job.request);
        let recorded = survey.manifest().layers()?.block.added;
        // The headers take far longer than these, so they do not wait for them.
        let surroundings = || {
            (
                layout::survey(root, &toolkit, &recorded),
                limit::compiler(root, &toolkit, request),
            )
        };
        let (((layout, added), compiler), survey) =
            side_by_side(surroundings, || self.with_clashes(survey, job));
        let mut survey = Survey {
            layout,
            added,
            compiler,
            ..survey?
        };
        survey.has_vector_types = survey
            .libcs
            .iter()
            .any(|libc| libc::has_vector_types(root, libc));
        survey.needs = fixes::needs(&survey);
        Ok(survey)
    }

    fn with_clashes(&self, mut survey: Survey, job: Job) -> Result<Survey> {
        let is_libc_named = job.request.sysroot.or(job.request.ccbin).is_some();
        let (libcs, warning) = match libc::find(&self.root, &survey.toolkit, job.request) {
            // A build may name its own compiler, so a broken default must not stop it.
            Err(error) if job.destination == Destination::Overlay && !is_libc_named => {
                (self.note)(&format!("{}; taking the system's C library", error.message));
                (
                    vec![LibcUsed::of_system(&self.root, &survey.toolkit)?],
                    None,
                )
            }
            found => found?,
        };
        survey.libcs = libcs;
        survey.warnings.extend(warning);
        (survey.libcs, survey.comparison) = self.compare(&survey, &survey.files)?;
        for file in &survey.files {
            match file.layers()?.history {
                History::EditedSince => survey.warnings.push(format!(
                    "{} was edited after it was patched; the edit is kept, and reverting needs `--force`",
                    file.path.display()
                )),
                History::StampLost => {
                    survey.comparison.damage.retain(|damage| damage.site.file != file.path);
                    survey.comparison.damage.insert(Damage {
                        site: Site { file: file.path.clone(), line: 1 },
                        cause: "this header has cuda-hdrfix's specifiers, but its stamp was deleted".into(),
                        remedy: "revert with `--force`, then apply again".into(),
                    });
                }
                History::NeverPatched | History::Patched => {}
            }
        }
        survey.state = match survey.state {
            _ if !survey.comparison.damage.is_empty() => State::Damaged,
            State::Unpatched if survey.comparison.mismatches.is_empty() => State::Compatible,
            _ if survey.comparison.mismatches.is_empty() => State::Patched,
            _ if survey.libcs.iter().all(|libc| libc.masks_clash) => State::Masked,
            _ => State::Mismatched,
        };

        Ok(survey)
    }

    /// Compares `files` with each of the survey's C libraries, which gain their versions.
    pub(super) fn compare(
        &self,
        survey: &Survey,
        files: &[Header],
    ) -> Result<(Vec<LibcUsed>, Comparison)> {
        let (mut libcs, mut merged) = (survey.libcs.clone(), Comparison::default());
        let headers = fixes::NOEXCEPT.among(files);
        for libc in &mut libcs {
            let (version, comparison) =
                self.analyst
                    .compare(&self.root, &survey.toolkit.crt, &headers, &libc.place)?;
            libc.version = version;
            merged.merge(comparison);
        }
        Ok((libcs, merged))
    }

    /// A build may reach other headers than the toolkit's own, through links or an overlay.
    fn as_this_shell_sees_it(&self, mut survey: Survey) -> Result<Survey> {
        let toolkit = &survey.toolkit;
        if survey.state == State::Patched
            && !toolkit
                .links_leading_to(&self.root, &survey.files)
                .is_empty()
        {
            let warning = "g++ can follow this toolkit's links to unpatched headers, and then fails on an \
                older glibc; `apply` mends that";
            survey.warnings.push(warning.to_owned());
        }
        if self.root.is_live
            && Origin::read(toolkit.prefix()).is_some_and(|origin| !origin.is_current())
        {
            survey.state = State::Stale;
        } else if let Some(folder) = overlay::in_force().filter(|_| self.root.is_live) {
            let origin = Origin::read(&folder)
                .filter(|origin| origin.include_dir == toolkit.include_dir && origin.is_current());
            let overlaid =
                |file: &Header| Some(file.with_bytes(std::fs::read(folder.join(file.name)).ok()?));
            let files: Vec<Header> = survey.files.iter().filter_map(overlaid).collect();
            let is_enough = origin.is_some()
                && self
                    .compare(&survey, &files)
                    .is_ok_and(|(_, left)| left.mismatches.is_empty());
            let made = origin.unwrap_or_default().fixes;
            fixes::strike_off(
                &mut survey,
                &Vec::from_iter(made.iter().map(String::as_str)),
            );
            survey.state = match survey.state {
                _ if !is_enough => State::Shadowed,
                State::Mismatched | State::Masked => State::Overlaid,
                state => state,
            };
        }
        Ok(survey)
    }
}
