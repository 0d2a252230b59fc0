use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;

use super::{Cuda, Libc, analyse};
use crate::cpp::declarations::Reader;
use crate::host::Root;
use crate::model::{Arch, Header, LibcPlace, Specifier};
use crate::seeded;

/// Writes `text` as a whole C library.
fn libc_of(folder: &Path, text: impl AsRef<[u8]>) -> (LibcPlace, Libc) {
    let place = LibcPlace {
        math_header: folder.join("math.h"),
        include_path: Vec::new(),
        arch: Arch::NATIVE,
    };
    std::fs::write(&place.math_header, text).unwrap();
    let libc = Libc::evaluate(&place, &Root::new(None).unwrap()).unwrap();
    (place, libc)
}

/// Each function as `name(types)`, with ` noexcept` if it is.
fn signatures(libc: &Libc) -> BTreeSet<String> {
    let mut reader = Reader::new(Default::default()).unwrap();
    let signature = |mention| {
        let declaration = reader.read(&libc.unit, mention, &libc.sources).unwrap();
        assert!(
            matches!(
                declaration.specifier,
                Specifier::Absent | Specifier::NonThrowing
            ),
            "{declaration:?}"
        );
        let specifier = if declaration.specifier == Specifier::NonThrowing {
            " noexcept"
        } else {
            ""
        };
        format!(
            "{}({}){specifier}",
            declaration.name,
            declaration.parameters.join(", ")
        )
    };
    libc.unit.mentions.iter().map(signature).collect()
}

#[test]
fn equal_types_are_spelled_alike() {
    let cases = [
        ("int f(void); int f();", "f()"),
        (
            "int f(const double a); int f(double const); int f(double = 1);",
            "f(double)",
        ),
        (
            "int f(long a, unsigned b); int f(signed long int, unsigned int);",
            "f(long, unsigned)",
        ),
        (
            "int f(const char *s); int f(char const s[]); int f(const char *const __restrict);",
            "f(char const *)",
        ),
        (
            "int *f(int (*g)(int x), ...) throw(); int *f(int (*)(const int), ...) noexcept(1);",
            "f(int (int) *, ...) noexcept",
        ),
        (
            "extern \"C\" auto f(float &x) noexcept -> int { return g(x); }",
            "f(float &) noexcept",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (text, expected) in cases {
        assert_eq!(
            Vec::from_iter(signatures(&libc_of(folder.path(), text).1)),
            [expected],
            "{text}"
        );
    }
}

const TYPES: &[&str] = &[
    "double",
    "float",
    "long long int",
    "const char *",
    "double *",
];
const SPECIFIERS: &[&str] = &[
    "",
    "",
    "",
    " noexcept",
    " throw ()",
    "\n noexcept /* ) */ (true)",
];

/// A function's parameter types, its specifier at each of CUDA's three sites, and whether libc has it.
type Function = (Vec<&'static str>, [&'static str; 3], bool);

fn functions() -> impl Strategy<Value = Function> {
    (
        prop::collection::vec(prop::sample::select(TYPES), 0..9),
        prop::array::uniform3(prop::sample::select(SPECIFIERS)),
        any::<bool>(),
    )
}

fn converges(functions: &[Function]) -> Result<(), TestCaseError> {
    let (mut libc, mut prototypes, mut definitions) = (
        "int other();".to_owned(),
        "#define W(x) inline x\n".to_owned(),
        String::new(),
    );
    let mut expected = Vec::new();
    for (index, (types, [external, prototype, definition], is_in_libc)) in
        functions.iter().enumerate()
    {
        let function = format!("double f{index}({})", types.join(", "));
        prototypes += &format!(
            "#ifdef __CUDACC__\nextern \"C\" {{ {function}{external}; }}\n#else\nW({function}{prototype});\n#endif\n"
        );
        definitions +=
            &format!("#ifndef __CUDACC__\nW({function}){definition} {{ return 0; }}\n#endif\n");
        libc += &if *is_in_libc {
            format!("extern \"C\" {function} noexcept;\n")
        } else {
            String::new()
        };
        let lacking = [external, prototype, definition]
            .iter()
            .filter(|specifier| specifier.is_empty())
            .count();
        expected.extend(
            (lacking > 0 && (*is_in_libc || lacking < 3)).then(|| (format!("f{index}"), lacking)),
        );
    }
    let (folder, root) = (tempfile::tempdir().unwrap(), Root::new(None).unwrap());
    let (place, libc) = libc_of(folder.path(), libc);
    let header = |name: &'static str, text: String| Header {
        name,
        path: folder.path().join(&name[4..]),
        bytes: text.into_bytes().into(),
    };
    let headers = [
        header("crt/math_functions.h", prototypes),
        header("crt/math_functions.hpp", definitions),
    ];
    let compare = |headers: &[Header]| {
        analyse(
            Cuda::evaluate(folder.path(), headers, &place, &root).unwrap(),
            &libc,
        )
        .unwrap()
    };

    let before = compare(&headers);
    let found: Vec<_> = before
        .mismatches
        .iter()
        .map(|mismatch| (mismatch.reference.name.clone(), mismatch.lacking.len()))
        .collect();
    prop_assert_eq!(found, expected);
    let fixed = headers.each_ref().map(|header| {
        header
            .with_specifiers(&before.offsets_in(&header.path))
            .unwrap()
    });
    let after = compare(&fixed);
    prop_assert!(after.mismatches.is_empty() && after.damage.is_empty());
    for (fixed, original) in fixed.iter().zip(&headers) {
        prop_assert_eq!(&fixed.layers().unwrap().base.bytes, &original.bytes);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    #[test]
    fn applying_fixes_exactly_what_differs_and_converges(
        functions in prop::collection::vec(functions(), 1..10),
    ) {
        converges(&functions)?;
    }
}

#[test]
#[ignore = "needs real sysroots and g++; tests/real/run runs it"]
fn declarations_agree_with_gxx_on_every_sysroot() {
    let (folder, root) = (tempfile::tempdir().unwrap(), Root::new(None).unwrap());
    let sysroots = root.matching(
        Path::new(env!("CARGO_MANIFEST_DIR")),
        "target/real/sysroots/*/usr",
    );
    assert!(sysroots.len() >= 3);
    for sysroot in sysroots {
        let place = &crate::host::libc::in_sysroot(&root, sysroot.parent().unwrap())[0];
        let mut gxx = Command::new("g++");
        gxx.args(["-x", "c++", "-E", "-P", "-w", "-nostdinc", "-D__CUDACC__"])
            .arg(&place.math_header);
        gxx.args(
            place
                .include_path
                .iter()
                .flat_map(|folder| ["-isystem".as_ref(), folder.as_os_str()]),
        );
        if place.arch == Arch::Aarch64 {
            // With an older g++, the _Float128 functions are hidden from C++ on this architecture.
            gxx.args(["-U__x86_64__", "-D__aarch64__", "-D__GNUC__=14"]);
        }
        let output = gxx.output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );

        let (ours, theirs) = (
            signatures(&Libc::evaluate(place, &root).unwrap()),
            signatures(&libc_of(folder.path(), output.stdout).1),
        );
        assert!(theirs.len() > 200);
        assert_eq!(&ours ^ &theirs, BTreeSet::new(), "{}", sysroot.display());
        println!("{}: {} functions agree", sysroot.display(), ours.len());
    }
}
