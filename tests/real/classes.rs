//! Seeded families of classes. Each has four levels of bases, members, arrays and templates.

pub const LEVELS: usize = 4;

pub struct Family {
    /// One line, so that an error's line tells the family. Its classes are `nN::L0` to `nN::L3`.
    pub text: String,
    /// For each class, the designators of the public members that hold a number, however deep.
    pub members: [Vec<Member>; LEVELS],
}

#[derive(Clone)]
pub struct Member {
    pub designator: String,
    pub is_bit_field: bool,
}

struct Dice(u64);

/// `X` is the class's name.
const SPECIAL: &[&str] = &[
    "",
    "",
    "",
    "X() = default;",
    "X() = default;",
    "X();",
    "X() = delete;",
    "X(const X &) = default;",
    "X(const X &) = delete;",
    "X &operator=(const X &) = default;",
    "~X() = default;",
    "~X();",
    "virtual void f() {}",
    "X(int); X() = default;",
];

/// `M` is the member's name, and `E` is empty. Each has the designator of the number that it holds.
const MEMBERS: &[(&str, &str)] = &[
    ("", ""),
    ("", ""),
    ("int M;", "M"),
    ("char M;", "M"),
    ("char M;", "M"),
    ("double M;", "M"),
    ("short M;", "M"),
    ("short M = 1;", "M"),
    ("unsigned M : 7;", "M"),
    ("unsigned char M : 7;", "M"),
    ("int : 0;", ""),
    ("E M;", ""),
    ("[[no_unique_address]] E M;", ""),
    ("[[no_unique_address]] const E M{};", ""),
    ("alignas(16) char M;", "M"),
    ("char M[3];", "M[2]"),
    ("private: int M; public:", ""),
];

/// How a class holds `P`, the class of the level below: bases, a member, and the way to `P`'s members.
/// `offsetof` finds no way through a virtual base.
const HOLDERS: &[(&str, &str, Option<&str>)] = &[
    (": P", "", Some("")),
    (": P", "", Some("")),
    (": P", "", Some("")),
    (": E, P", "", Some("")),
    (": P, F", "", Some("")),
    (": virtual P", "", None),
    ("", "P M;", Some("M.")),
    ("", "P M;", Some("M.")),
    ("", "P M[2];", Some("M[1].")),
    (": E", "P M;", Some("M.")),
    ("", "[[no_unique_address]] P M;", Some("M.")),
];

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        choices[(self.0 >> 33) as usize % choices.len()]
    }

    fn class(&mut self, level: usize, below: &[Member]) -> (String, Vec<Member>) {
        let (bases, held, way) = match level {
            0 => (self.pick(&["", "", ": E"]), "", None),
            _ => self.pick(HOLDERS),
        };
        let name = format!("held{level}");
        let mut body =
            self.pick(SPECIAL).replace('X', &format!("C{level}")) + &held.replace('M', &name);
        let within = |way: &str, member: &Member| Member {
            designator: way.replace('M', &name) + &member.designator,
            ..member.clone()
        };
        let mut members =
            Vec::from_iter(below.iter().filter_map(|member| Some(within(way?, member))));
        for letter in ["p", "q"] {
            let (declaration, designator) = self.pick(MEMBERS);
            let name = format!("{letter}{level}");
            body += &format!(" {}", declaration.replace('M', &name));
            members.extend((!designator.is_empty()).then(|| Member {
                designator: designator.replace('M', &name),
                is_bit_field: declaration.contains(" : "),
            }));
        }
        let class = format!("struct C{level} {bases} {{ {body} }};");
        let lower = format!("L{}", level.saturating_sub(1));
        let text = match level > 0 && self.pick(&[true, false, false]) {
            true => format!("template <class P> {class} typedef C{level}<{lower}> L{level}; "),
            false => format!("{} typedef C{level} L{level}; ", class.replace('P', &lower)),
        };
        (text, members)
    }

    fn family(&mut self, number: usize) -> Family {
        let mut text = format!("namespace n{number} {{ struct E {{}}; struct F {{}}; ");
        let mut below = Vec::new();
        let members = std::array::from_fn(|level| {
            let (class, members) = self.class(level, &below);
            text += &class;
            below = members;
            below.clone()
        });
        Family {
            text: text + "}\n",
            members,
        }
    }
}

/// Most releases of nvcc crash on some uses of `[[no_unique_address]]`, whatever the host compiler. So
/// each of these is tamer than the one before: it has empty members that no base collides with, or none.
pub const TAMINGS: [&[(&str, &str)]; 3] = [
    &[],
    &[
        ("struct F {};", "struct F {}; struct G {};"),
        ("]] E p3", "]] G p3"),
        ("[[no_unique_address]] E", "E"),
        ("[[no_unique_address]] const E", "const E"),
    ],
    &[("[[no_unique_address]]", "")],
];

pub fn families(count: usize, taming: &[(&str, &str)]) -> Vec<Family> {
    let mut dice = Dice(std::env::var("CLASSES_SEED").map_or(2027, |seed| seed.parse().unwrap()));
    let mut families = Vec::from_iter((0..count).map(|number| dice.family(number)));
    for family in &mut families {
        for (wild, tame) in taming {
            family.text = family.text.replace(wild, tame);
        }
    }
    families
}
