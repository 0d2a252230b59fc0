//! The shapes of sentence in which a project says what is wrong with a part of the set-up.

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::meta;

use super::terms::{Gist, any_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Absent,
    /// A variable or an option for it has no value.
    Unset,
    Unloadable,
    Unavailable,
    /// It is asked for, in no particular release.
    Wanted,
    /// With a number, that is the least which would do.
    TooOld,
    /// With a number, that is the first which is refused.
    TooNew,
    /// The number is the last which would do.
    Past,
    /// The number is its own, and the sentence does not say on which side it is off.
    Refused,
    Mismatched,
    LeftOut,
}

/// Over terms: `S` is the subject and `N` its number. At one place the first row that fits counts,
/// so one without a fault keeps the later ones off a sentence that only looks like theirs.
#[rustfmt::skip]
const FRAMES: &[(Option<Fault>, &str)] = &[
    (Some(Fault::LeftOut), "without "),
    (Some(Fault::TooOld), "seeks S unsuitable "),
    (Some(Fault::TooNew), "needs S below N |S below N needed |S (?:needed|must) below N |S least N refused |S N least refused |refuses S least N |refuses S N least |S (?:N )?new "),
    (Some(Fault::Past), "needs S most N |needs S N most |S most N needed |S N most needed |S (?:needed|must) most N |S above N refused |refuses S above N "),
    (Some(Fault::TooOld), concat!(
        "(?:needs|installs) (?:least )?(?:gpu and )?S (?:needed )?(?:least |above )?N |S (?:least |above )?N (?:least )?needed |S (?:needed|must) (?:least|above) N |S must N least |refused below S N ",
        r"|S (?:below|most) N refused |S N most refused |refuses S (?:below|most) N |refuses S N most |S (?:[\d.]+ )?below (?:needs |needed )*N ",
        r"|S (?:[\d.]+ )?(?:old|refused) (?:[^e ]\S* ){0,5}?(?:needs |least )N |S (?:[\d.]+ )?old |old S |seeks S least N |seeks S N least |S needs N ",
        r"|needs part\S+ and S least N |needs part\S+ and S N least ",
    )),
    // "A CUDA kernel" is another thing than CUDA, and so is "a Hopper backend".
    (None, r"(?:seeks|loads|no|missing|needs|installs|sets) (?:cuda|toolkit|driver|gpu|part\S+) noun |refused (?:sm|gpu) (?:noun|_) |refuses gpu noun |S missing noun "),
    (Some(Fault::Refused), "(?:refused|refuses) S (?:N )?|S (?:N )?(?:refused|refuses) "),
    (Some(Fault::Mismatched), concat!(
        r"S differs |differs S |multiple (runtime|toolkit) present ",
        r"|built S N (?:\S+ ){0,9}?(?:cuda|toolkit) N |S N and (?:\S+ ){0,3}?built (?:cuda )?N ",
    )),
    (Some(Fault::Unavailable), "S (?:needed and )?unavailable "),
    (Some(Fault::Absent), r"seeks (?:needed )?S |no S present |S (?:[\d.]+ )?(?:needed and )?(?:absent|missing) |(?:absent|missing|installs) S |S needed builds |no (?:noun )?(arch) "),
    (Some(Fault::Unset), "sets S |S unset "),
    (Some(Fault::Unloadable), "loads (?:noun ){0,2}S "),
    (Some(Fault::Wanted), "needs (?:least )?(?:gpu and )?S |S (?:least )?(?:gpu )?needed |refused below S "),
];
const SUBJECT: &str = r"(cuda|toolkit|runtime|driver|gpu|arch|sm|(?:part|library)=\S+)";
const NUMBER: &str = r"(\d[\d.]*)";

static FINDER: LazyLock<Option<meta::Regex>> = LazyLock::new(|| {
    let expanded = |(_, frame): &(_, &str)| {
        let frame = frame.replace("S ", "{subject} ").replace("N ", "{number} ");
        let frame = frame.replace("{subject}", SUBJECT);
        format!(r"\b(?:{})", frame.replace("{number}", NUMBER))
    };
    any_of(&Vec::from_iter(FRAMES.iter().map(expanded)))
});

pub struct Statement<'a> {
    pub fault: Fault,
    /// Its term. This and the number are empty if the frame has none.
    pub subject: &'a str,
    pub number: &'a str,
    /// Of a sentence that compares two.
    pub other_number: &'a str,
    /// In the gist.
    pub span: Range<usize>,
}

pub fn statements(gist: &Gist) -> impl Iterator<Item = Statement<'_>> {
    let found = FINDER.iter().flat_map(|all| all.captures_iter(&gist.text));
    found.filter_map(|found| {
        let frame = found.get_match()?;
        let mut groups = found
            .iter()
            .skip(1)
            .flatten()
            .map(|span| &gist.text[span.range()]);
        Some(Statement {
            fault: FRAMES[frame.pattern()].0?,
            subject: groups.next().unwrap_or_default(),
            number: groups.next().unwrap_or_default(),
            other_number: groups.next().unwrap_or_default(),
            span: frame.range(),
        })
    })
}
