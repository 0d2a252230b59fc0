use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;

use super::{Block, History, PatchFile, Place, changes, render};
use crate::model::{Header, Toolkit};
use crate::seeded;

/// Bytes with every kind of line end, and many equal lines for a diff to go astray on.
fn headers() -> impl Strategy<Value = Header> {
    let pieces: &[&[u8]] = &[
        b"f(x)",
        b";",
        b" ",
        b"\n",
        b"\n",
        b"\r\n",
        b"\r",
        b"\xe9",
        b"\xef\xbb\xbf",
        b"-- a/x\n",
        b"@@",
        b"\\",
        b"# sha256 ",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..60).prop_map(|pieces| Header {
        name: "crt/math_functions.h",
        path: "crt/math_functions.h".into(),
        bytes: [&pieces.concat()[..], b"g()"].concat().into(),
    })
}

/// Some of the offsets after a `)`.
fn sites(header: &Header, chosen: u64) -> BTreeSet<usize> {
    let all = header
        .bytes
        .iter()
        .enumerate()
        .filter(|(_, byte)| **byte == b')')
        .map(|(offset, _)| offset + 1);
    all.enumerate()
        .filter(|(index, _)| chosen >> index & 1 == 1)
        .map(|(_, offset)| offset)
        .collect()
}

fn round_trips(original: Header, chosen: u64) -> Result<(), TestCaseError> {
    let offsets = sites(&original, chosen | 1);
    let patched = original.with_specifiers(&offsets).unwrap();
    let layers = patched.layers().unwrap();
    prop_assert_eq!(
        (&layers.base.bytes, &layers.offsets, layers.history),
        (&original.bytes, &offsets, History::Patched)
    );

    // A block may come before the specifiers or after them, and in a header or a profile.
    for name in [original.name, "nvcc.profile"] {
        let original = Header {
            name,
            ..original.clone()
        };
        let block = Block {
            sections: [("one".into(), "a: b\n".into())].into(),
            ..Block::default()
        };
        let blocked = original.with_block(Place::Usual, block.clone()).unwrap();
        let mut both = blocked
            .with_block(
                Place::ProfileTop,
                if name == "nvcc.profile" {
                    block
                } else {
                    Block::default()
                },
            )
            .unwrap();
        if name != "nvcc.profile" {
            let shift = blocked.bytes.len() - original.bytes.len();
            both = blocked
                .with_specifiers(&offsets.iter().map(|offset| offset + shift).collect())
                .unwrap();
            prop_assert_eq!(&both.layers().unwrap().offsets, &offsets);
        }
        let layers = both.layers().unwrap();
        prop_assert_eq!(
            (&layers.base.bytes, layers.history),
            (&original.bytes, History::Patched)
        );
        prop_assert_eq!(&layers.block.sections["one"], "a: b\n");
    }

    let (before, after) = ([original], [patched]);
    let file = PatchFile::parse(
        Path::new("fix.patch"),
        &render(&Toolkit::default(), &changes(&before, &after), &[]),
        vec![before[0].name],
    )
    .unwrap();
    prop_assert_eq!(&file.apply(&before).unwrap()[0].bytes, &after[0].bytes);
    prop_assert_eq!(&file.revert(&after).unwrap()[0].bytes, &before[0].bytes);
    Ok(())
}

proptest! {
    #![proptest_config(seeded::cases(2_000))]

    #[test]
    fn the_stamp_and_the_patch_file_both_restore_every_byte(original in headers(), chosen: u64) {
        round_trips(original, chosen)?;
    }
}
