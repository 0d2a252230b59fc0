//! Root must not run a program that it merely came across, if another user could have put it there.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::host::{Root, nvcc};
use crate::model::{Error, Found, Toolkit};

/// From a toolkit's prefix: where nvcc takes programs, libraries and options from.
const PARTS: [&str; 7] = [
    "bin/*",
    "bin/nvcc.hdrfix/*",
    "bin/crt/*",
    "nvvm/bin/*",
    "nvvm/lib64",
    "lib",
    "lib64",
];
const STICKY: u32 = 0o1000;

pub fn may_run(program: &Path) -> bool {
    !is_root() || open_part_of(program, 0).is_none()
}

/// Why this toolkit's programs must not be run, if they must not.
pub fn objection(root: &Root, toolkit: &Toolkit) -> Option<Error> {
    if !is_root() || toolkit.found == Found::ByName {
        return None;
    }
    let parts = PARTS
        .iter()
        .flat_map(|pattern| root.matching(toolkit.prefix(), pattern));
    let profile = nvcc::profile_of(root, &toolkit.nvcc());
    let own = [
        toolkit.nvcc(),
        nvcc::real_place(root, &toolkit.nvcc()),
        toolkit.crt.clone(),
    ];
    let open = own
        .into_iter()
        .chain(profile)
        .chain(parts)
        .find_map(|path| open_part_of(&path, 0))?;
    Some(refusal(&toolkit.nvcc(), &open))
}

pub fn objection_to(program: &Path) -> Option<Error> {
    Some(refusal(
        program,
        &open_part_of(program, 0).filter(|_| is_root())?,
    ))
}

fn refusal(program: &Path, open: &Path) -> Error {
    Error::in_file(
        program,
        format!(
            "cuda-hdrfix will not run this as root, because another user can write to {}",
            open.display()
        ),
        format!(
            "run this as that user, or say that you trust it with `--cuda {}`",
            crate::text::quote(program)
        ),
    )
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// A file or folder on the way to `path`, through any links, that another user can change.
fn open_part_of(path: &Path, links: usize) -> Option<PathBuf> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    path.ancestors().enumerate().find_map(|(depth, part)| {
        let status = part.symlink_metadata().ok()?;
        if status.is_symlink() {
            let target = part.with_file_name(part.read_link().ok()?);
            let is_open = status.uid() != 0 || links == crate::host::root::MOST_LINKS;
            return match is_open {
                true => Some(part.to_owned()),
                // conda-forge's clang-tools has a link to itself, which leads to no program.
                false if target == part => None,
                false => open_part_of(&target, links + 1),
            };
        }
        // With an access list, the group's bits cover the other users that it names.
        let has_list =
            || rustix::fs::getxattr(part, "system.posix_acl_access", &mut [0u8; 0][..]).is_ok();
        let is_shared = status.mode() & 0o002 != 0
            || status.mode() & 0o020 != 0 && (status.gid() != 0 || has_list());
        // In a folder such as /tmp, others cannot replace what is root's, but can add beside a program.
        let is_guarded = status.mode() & STICKY != 0 && (depth > 1 || links > 0 && depth > 0);
        (status.uid() != 0 || is_shared && !is_guarded).then(|| part.to_owned())
    })
}
