//! Extended attributes, which hold SELinux labels and access control lists.

use std::fs::File;
use std::io;
use std::path::Path;

use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr, listxattr};
use rustix::io::Errno;

/// Linux's limit on a value, and on the list of names.
const MOST_BYTES: usize = 64 << 10;
const ACCESS_LIST: &[u8] = b"system.posix_acl_access";
/// These sign the old content, so they would mark the new content as forged.
const SIGNATURES: [&[u8]; 2] = [b"security.ima", b"security.evm"];

pub fn copy(from: &Path, to: &File) -> io::Result<()> {
    let (mut names, mut value) = (vec![0; MOST_BYTES], vec![0; MOST_BYTES]);
    let length = match listxattr(from, &mut names[..]) {
        Err(Errno::OPNOTSUPP) => 0,
        result => result?,
    };
    // A new file inherits its folder's list, which the old one may not have had.
    let _ = fremovexattr(to, ACCESS_LIST);
    for name in names[..length].split(|byte| *byte == 0) {
        if name.is_empty() || SIGNATURES.contains(&name) {
            continue;
        }
        let length = getxattr(from, name, &mut value[..])?;
        match fsetxattr(to, name, &value[..length], XattrFlags::empty()) {
            // A link's target can be on another kind of file system.
            Ok(()) | Err(Errno::OPNOTSUPP) => {}
            Err(errno) => return Err(errno.into()),
        }
    }
    Ok(())
}
