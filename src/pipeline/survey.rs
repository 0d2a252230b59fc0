//! The first stage: what the toolkit holds, and what is wrong with it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Destination, Goal, Job, Pipeline};
use crate::analysis::{self, Work};
use crate::edit::History;
use crate::fixes::{self, Record, route};
use crate::host::origin::{Origin, inner_overlay};
use crate::host::{Request, Root, clang, environment, facts, layout, libc};
use crate::model::{
    Clang, Comparison, CompilerFacts, Damage, Header, LibcUsed, Result, Route, Site, State, Survey,
    Toolkit,
};
use crate::store;

impl Pipeline<'_> {
    pub(super) fn survey(&self, toolkit: &Toolkit, job: Job) -> Result<Survey> {
        let recorded = self.recorded(toolkit, job.destination)?;
        match job.goal {
            Goal::Check => self.as_this_shell_sees_it(self.examined(recorded, job)?),
            Goal::Mend { .. } | Goal::Build { .. } => self.examined(recorded, job),
            Goal::Revert { .. } => Ok(recorded),
            Goal::ApplyPatch(_) | Goal::RevertPatch(_) => Ok(Survey {
                undefined_specifiers: as_clang_reads(&self.root, &recorded),
                ..recorded
            }),
        }
    }

    /// As far as the toolkit's own files tell.
    fn recorded(&self, toolkit: &Toolkit, destination: Destination) -> Result<Survey> {
        let stored = toolkit.read_files(&self.root, fixes::files())?;
        let files = Vec::from_iter(stored.iter().map(|file| file.without_link_stamp().0));
        let read = Survey {
            toolkit: toolkit.clone(),
            files,
            ..Survey::default()
        };
        let (layout, mut added) =
            layout::survey(&self.root, toolkit, &read.manifest().layers()?.block.added);
        // A twin that is made again keeps the user's consent and choice.
        if let (Destination::Twin(twin), Some(own)) = (destination, &layout.own_folder) {
            for prefix in [twin.join(inner_overlay()).join("added"), twin.into()] {
                added.extend(layout::marked_files(&self.root, &prefix, own));
            }
        }
        let Record {
            state,
            present,
            choice,
            is_bridged,
        } = Record::of(&read.files, &added)?;
        let compilers = CompilerFacts {
            choice,
            is_bridged,
            can_choose: layout.own_folder.is_some(),
            ..CompilerFacts::default()
        };
        Ok(Survey {
            layout,
            added,
            present,
            state,
            compilers,
            ..read
        })
    }

    /// With the machine's compilers, and compared with the C library that nvcc uses now.
    pub(super) fn examined(&self, recorded: Survey, job: Job) -> Result<Survey> {
        let compilers = facts::gather(&self.root, &recorded, job.request);
        let present = route::present(&compilers);
        let named = compilers.requested.as_ref().or(compilers.in_shell.as_ref());
        let compiler = named.or(present.compiler.as_ref()).cloned();
        self.on_route(
            Survey {
                compilers,
                compiler,
                ..recorded
            },
            &present,
            job,
        )
    }

    /// Those whose faults this job is to look for.
    fn clangs(&self, survey: &Survey, job: Job) -> Vec<Clang> {
        let toolkit = &survey.toolkit;
        let is_building = matches!(job.goal, Goal::Build { .. });
        let has_installed = match job.destination {
            // clang does not read nvcc's flags, and a patch file is for other machines.
            Destination::Overlay | Destination::PatchFile(_) => return Vec::new(),
            // The twin of Debian's toolkit works through those flags too.
            Destination::Twin(_) if !survey.layout.is_relocatable => return Vec::new(),
            // A clang that nobody may use is no reason for `fix` to ask for root.
            Destination::Toolkit if is_building => store::is_writable(&toolkit.crt),
            _ => is_building || !survey.undefined_specifiers.is_empty(),
        };
        let installed = has_installed.then(|| clang::installed(&self.root, is_building));
        let named = clang::named(&self.root, toolkit).into_iter();
        named.chain(installed.into_iter().flatten()).collect()
    }

    /// Compared with the C library that nvcc uses on that route.
    pub(super) fn on_route(&self, mut survey: Survey, route: &Route, job: Job) -> Result<Survey> {
        let usual = survey.compilers.default.as_ref().map(|it| &it.chosen);
        let default = route.compiler.as_ref().map(|it| &it.chosen);
        let default = default.filter(|chosen| Some(*chosen) != usual);
        let request = Request {
            default,
            ..job.request
        };
        survey.state = Record::of(&survey.files, &survey.added)?.state;
        survey.warnings.clear();
        let (root, read) = (&self.root, survey.clone());
        let undefined = LazyLock::new(|| as_clang_reads(root, &read));
        let early = || _ = LazyLock::force(&undefined);
        survey = self.with_clashes(survey, Job { request, ..job }, &early)?;
        survey.undefined_specifiers = undefined.clone();
        survey.clangs = self.clangs(&survey, job);
        survey.has_vector_types = survey
            .libcs
            .iter()
            .any(|libc| libc::has_vector_types(&self.root, libc));
        let mut supported = route
            .compiler
            .iter()
            .chain(&survey.compilers.in_shell)
            .filter(|compiler| !compiler.is_past_limit());
        survey.has_tile_builtins = matches!(job.goal, Goal::Build { .. })
            && self.root.is_live
            && supported.any(|compiler| compiler.chosen.has_tile_builtins());
        survey.needs = fixes::needs(&survey, &[]);
        let is_outdated = survey.needs.iter().any(|need| need.is_outdated);
        if is_outdated
            && matches!(survey.state, State::Patched | State::Masked)
            && !matches!(job.destination, Destination::Twin(_))
        {
            survey.state = State::Outdated;
        }
        if matches!(survey.state, State::Compatible | State::Patched)
            && fixes::for_any_clang_build(&survey).next().is_some()
        {
            survey.state = State::NvccOnly;
        }
        Ok(survey)
    }

    fn with_clashes(&self, mut survey: Survey, job: Job, spare: Work) -> Result<Survey> {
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
        (survey.libcs, survey.comparison) = self.compare(&survey, &survey.files, spare)?;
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
                        cause: "cuda-hdrfix patched this header, but the comment at its top that records that (its stamp) was deleted".into(),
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
        spare: Work,
    ) -> Result<(Vec<LibcUsed>, Comparison)> {
        let (mut libcs, mut merged) = (survey.libcs.clone(), Comparison::default());
        let headers = Vec::from_iter(compared(files).cloned());
        for libc in &mut libcs {
            let (version, comparison) = self.analyst.compare(
                &self.root,
                &survey.toolkit.crt,
                &headers,
                &libc.place,
                spare,
            )?;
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
                older glibc; `apply` cures that";
            survey.warnings.push(warning.to_owned());
        }
        if !self.root.is_live {
            return Ok(survey);
        }
        let clang = survey.named_clang().cloned();
        if let Some(clang) = clang.filter(|it| it.major > 0 && it.is_too_old_for(toolkit.release)) {
            let warning = format!(
                "CUDACXX names clang {}, which is too old for this CUDA, even once it is patched",
                clang.major
            );
            survey.warnings.push(warning);
        }
        let is_unnoticed = survey.needs.is_empty() && environment::overlay_in_force().is_none();
        if is_unnoticed && survey.lacks_link_names() {
            let warning = "this toolkit has no libcudart.so, so a build that links with -lcudart, as \
                PyTorch's do, needs `cuda-hdrfix exec` or `cuda-hdrfix fix`";
            survey.warnings.push(warning.to_owned());
        }
        let twin = toolkit
            .twin
            .as_ref()
            .and_then(|folder| Some((folder, Origin::read(folder)?)));
        survey.staleness = twin
            .as_ref()
            .and_then(|(folder, origin)| origin.staleness(&self.root, folder));
        let within_twin = twin.map(|(folder, _)| folder.join(inner_overlay()).join("include"));
        if survey.staleness.is_some() {
            survey.state = State::Stale;
        } else if let Some(folder) =
            environment::overlay_in_force().or(within_twin.filter(|folder| folder.exists()))
        {
            let origin = Origin::read(&folder)
                .filter(|origin| origin.include_dir == toolkit.include_dir && origin.is_current());
            let overlaid =
                |file: &Header| Some(file.with_bytes(std::fs::read(folder.join(file.name)).ok()?));
            let files: Vec<Header> = survey.files.iter().filter_map(overlaid).collect();
            let is_enough = origin.is_some()
                && self
                    .compare(&survey, &files, &|| ())
                    .is_ok_and(|(_, left)| left.mismatches.is_empty());
            survey.needs = fixes::needs(&survey, &origin.unwrap_or_default().fixes);
            survey.state = match survey.state {
                _ if !is_enough => State::Shadowed,
                State::Mismatched | State::Masked | State::Outdated => State::Overlaid,
                state => state,
            };
        }
        Ok(survey)
    }
}

/// Nothing, if the headers cannot be read. The comparison with the C library reports that.
fn as_clang_reads(root: &Root, survey: &Survey) -> BTreeMap<String, Site> {
    let mut files = compared(&survey.files);
    let mut read = || {
        let headers = [files.next()?, &files.next()?.layers().ok()?.base];
        analysis::undefined_specifiers(root, &survey.toolkit.crt, headers).ok()
    };
    read().unwrap_or_default()
}

fn compared(files: &[Header]) -> impl Iterator<Item = &Header> {
    let is_compared = |file: &&Header| fixes::COMPARED_FILES.contains(&file.name);
    files.iter().filter(is_compared)
}
