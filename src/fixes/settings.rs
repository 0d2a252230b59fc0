//! The two ways to tell nvcc of a `Setting`: lines in its profile, or an overlay's flags and variables.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::edit::Place;
use crate::host::layout::OWN_FOLDER;
use crate::host::nvcc_flags::with_path;
use crate::model::{Setting, Survey};

/// It keeps clang quiet about `-specs`, and the spec file hides it from gcc.
const QUIET: &str = "-Wno-unused-command-line-argument";
/// The last of the options. The bridge's header tests for it.
const END: &str = "-D__CUDA_HDRFIX_END=";

pub fn profile_lines(setting: &Setting, survey: &Survey) -> Vec<(Place, String)> {
    let own = format!("$(_HERE_)/{OWN_FOLDER}");
    match setting {
        Setting::Scripts(_) => vec![
            // sccache runs nvcc's steps itself, with the first value that each variable gets.
            (
                Place::ProfileTop,
                format!("CICC_PATH = {own}\nPATH += {own}:$(_HERE_):\n"),
            ),
            (
                Place::Usual,
                format!(
                    "CUDA_HDRFIX_PATH = $(PATH):$(CICC_PATH)\nCICC_PATH = {own}\nPATH += {own}:\n"
                ),
            ),
        ],
        // Only INCLUDES reaches gcc, and CMake takes each word there for a folder. So the options
        // stand as variables within one path. The shell splits that, and CMake folds it away.
        Setting::SpecFile(file) => {
            let name = file.file_name().unwrap_or_default().display();
            let up = "/..".repeat(file.iter().count().saturating_sub(2));
            // Given /usr/include, CMake would pass that on with -isystem, which breaks <cmath>.
            let folder = match survey.layout.is_relocatable {
                true => format!(
                    "{up}/{}",
                    survey
                        .toolkit
                        .relative(&survey.toolkit.include_dir)
                        .display()
                ),
                false => String::new(),
            };
            let lines = format!(
                "CUDA_HDRFIX_PROGRAMS = -B{own}\n\
                 CUDA_HDRFIX_SPECS = -specs={own}/{name}\n\
                 CUDA_HDRFIX_REST = {QUIET} {END}\n\
                 INCLUDES =+ $(_SPACE_) \"-I$(_HERE_){folder}/\"$_SPACE_\"$CUDA_HDRFIX_PROGRAMS\"\
                 $_SPACE_\"$CUDA_HDRFIX_SPECS\"$_SPACE_$CUDA_HDRFIX_REST/..\n"
            );
            vec![(Place::Usual, lines)]
        }
        // In the toolkit itself, the added links are where nvcc looks.
        Setting::LibraryFolder(_) => Vec::new(),
    }
}

/// Each is one word that names the overlay, whose copies of what was added are in `added`.
pub fn overlay_flags(setting: &Setting, added: &Path) -> Vec<OsString> {
    match setting {
        Setting::LibraryFolder(folder) => vec![with_path("-L", &added.join(folder))],
        Setting::SpecFile(file) => {
            let (file, quiet) = (added.join(file), OsString::from(format!("{QUIET},{END}")));
            vec![
                with_path("-B", &file.with_file_name("")),
                [with_path("-specs=", &file), quiet].join(OsStr::new(",")),
            ]
        }
        // nvcc has these options in every release, though its help leaves them out.
        Setting::Scripts(folder) => [("cicc", "cicc"), ("cudafe", "cudafe++")]
            .map(|(step, script)| {
                let mut flag = OsString::from(format!("--{step}-prefix=\""));
                flag.extend([added.join(folder).join(script).as_os_str(), "\"".as_ref()]);
                flag
            })
            .into(),
    }
}
