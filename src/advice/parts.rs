//! The steps to a header or a library: name its folder if it is here, and otherwise install it.

use std::path::{Path, PathBuf};

use super::action::{Action, Step};
use super::subject::Subject;
use super::{Fitting, packages};
use crate::host::probes;
use crate::model::{Arch, Component, Lineage, Source, Toolkit};
use crate::text::quote;

impl Fitting<'_> {
    /// The build's own, then the others of its release, which conda and pip may have split it into.
    fn toolkits(&self) -> impl Iterator<Item = &Toolkit> {
        let own = self.scene.here();
        let others = self.machine.installs.iter().filter(move |other| {
            own.is_some_and(|own| own.toolkit.release == other.toolkit.release)
        });
        own.into_iter()
            .chain(others)
            .map(|install| &install.toolkit)
    }

    fn library(&self, file: &str) -> Option<PathBuf> {
        self.toolkits()
            .find_map(|toolkit| probes::library(self.root(), toolkit, file))
    }

    /// Under a name that a plain `-l` finds.
    fn linkable(&self, name: &str) -> Option<PathBuf> {
        ["so", "a"]
            .iter()
            .find_map(|ending| self.library(&format!("lib{name}.{ending}")))
    }

    pub(super) fn to_install(&self, component: Option<&Component>) -> Vec<Step> {
        let install = self.scene.toolkit.as_ref();
        component.map_or(Vec::new(), |it| {
            packages::component(self.machine, install, it)
        })
    }

    pub(super) fn to_a_header(&self, name: &str) -> Vec<Step> {
        match self
            .toolkits()
            .find_map(|toolkit| probes::header_folder(self.root(), toolkit, name))
        {
            Some(folder) => vec![
                Step::new(
                    format!("it is in {}, so add that to the search", folder.display()),
                    [Action::Prepend("CPATH", folder)],
                ),
                Step::say(
                    "or in CMake, link the target to its `CUDA::` library from find_package(CUDAToolkit)",
                ),
            ],
            None if self.has_folder_of(name) => vec![Step::say(
                "this toolkit has that library without this header, so use the CUDA that the project names",
            )],
            None => self.to_install(Component::of_header(name)),
        }
    }

    fn has_folder_of(&self, header: &str) -> bool {
        let folder = header.split_once('/').map(|(folder, _)| folder);
        let own = self.scene.here().zip(folder);
        own.is_some_and(|(it, folder)| {
            probes::header_folder(self.root(), &it.toolkit, folder).is_some()
        })
    }

    pub(super) fn to_a_library(&self, name: &str) -> Vec<Step> {
        let searching = |file: &Path| Action::Prepend("LIBRARY_PATH", folder_of(file));
        if let Some(file) = self.linkable(name) {
            return vec![Step::new(
                format!(
                    "it is in {}, so let the linker find it",
                    folder_of(&file).display()
                ),
                [searching(&file)],
            )];
        }
        let Some(file) = self.library(&format!("lib{name}.so.*")) else {
            return self.to_install(Component::of_library(name));
        };
        let adds_link = |subject: &Subject| !subject.surveys[0].layout.link_names.is_empty();
        vec![match self.subject().filter(adds_link) {
            Some(subject) => Step::new(
                "a wheel lacks the link that -l looks for; add it, and let the linker find it",
                subject
                    .fix(Vec::new())
                    .into_iter()
                    .chain([searching(&file)]),
            ),
            None => Step::new(
                "only its numbered file is installed, so link with",
                [self.link_options(&[name])],
            ),
        }]
    }

    pub(super) fn to_load(&self, name: &str) -> Vec<Step> {
        let mut all = self
            .toolkits()
            .chain(self.machine.installs.iter().map(|it| &it.toolkit));
        // A program must never run with the driver's stubs.
        let found = all.find_map(|toolkit| probes::library(self.root(), toolkit, name));
        if let Some(file) = found.filter(|file| !folder_of(file).ends_with("stubs")) {
            let action = Action::Prepend("LD_LIBRARY_PATH", folder_of(&file));
            return vec![Step::new("let the linker and the loader find it", [action])];
        }
        if let Some(numbered) = self.library(&format!("{name}.*")) {
            let links = Path::new("~/.local/lib/cuda-links");
            let actions = [
                Action::program(["mkdir".as_ref(), "-p".as_ref(), links]),
                Action::program(["ln".as_ref(), "-sf".as_ref(), &*numbered, &links.join(name)]),
                Action::Prepend("LD_LIBRARY_PATH", links.into()),
            ];
            return vec![Step::new(
                "only its numbered file is installed, so give that this name too",
                actions,
            )];
        }
        let stem = name
            .trim_start_matches("lib")
            .split('.')
            .next()
            .unwrap_or_default();
        match self.library(&format!("lib{stem}.so*")) {
            Some(_) => vec![Step::say(format!(
                "this machine has lib{stem} of another release: install the one that has {name}, or build the program again"
            ))],
            None => self.to_install(Component::of_library(stem)),
        }
    }

    /// Debian's package has the same fault as the wheels, but its libnvvm is among the system's libraries.
    pub(super) fn to_nvvm(&self) -> Step {
        let source = self
            .scene
            .toolkit
            .as_ref()
            .map(|it| it.source)
            .unwrap_or_default();
        match (source, self.machine.distribution.lineage, self.subject()) {
            (Source::Pip | Source::Unknown, _, Some(subject)) => {
                Step::new("add the link", subject.fix(Vec::new()))
            }
            (Source::Pip | Source::Unknown, _, None) => self.plain_fix(false),
            (Source::Distribution, Lineage::Debian | Lineage::Ubuntu, _) => {
                let libraries = format!("../{}-linux-gnu", Arch::NATIVE.name());
                let link = Action::program([
                    "ln",
                    "-sT",
                    &libraries,
                    "/usr/lib/nvidia-cuda-toolkit/lib64",
                ]);
                Step::new("as root, show nvlink the system's libraries", [link])
            }
            _ => Step::say("install the toolkit again, with its folder nvvm"),
        }
    }

    /// Each of `groups` is one or more names for `-l`, split by spaces.
    pub(super) fn to_link(&self, groups: &[&str]) -> Vec<Step> {
        let names = Vec::from_iter(groups.iter().flat_map(|group| group.split(' ')));
        let is_absent = |name: &&&str| {
            self.scene.here().is_some() && self.library(&format!("lib{name}.*")).is_none()
        };
        let absent = names.iter().find(is_absent);
        let install = self.to_install(absent.and_then(|name| Component::of_library(name)));
        let link = Step::new("put these after the objects", [self.link_options(&names)]);
        [link].into_iter().chain(install).collect()
    }

    /// pip's libraries have only their numbered names.
    fn link_options(&self, names: &[&str]) -> Action {
        let mut options = Vec::new();
        for name in names {
            let (linkable, numbered) = (
                self.linkable(name),
                self.library(&format!("lib{name}.so.*")),
            );
            let folder = linkable
                .as_ref()
                .or(numbered.as_ref())
                .map(|file| format!("-L{}", quote(folder_of(file))));
            options.extend(folder.filter(|option| !options.contains(option)));
            options.push(
                match numbered
                    .as_ref()
                    .and_then(|file| file.file_name())
                    .filter(|_| linkable.is_none())
                {
                    Some(file) => format!("-l:{}", quote(file)),
                    None => format!("-l{}", quote(name)),
                },
            );
        }
        Action::Text(options.join(" "))
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}
