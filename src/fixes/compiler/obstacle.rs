//! What stands in the way when no route is open.

use super::route;
use crate::model::{Compiler, CompilerFacts, Obstacle, Route, Terms};

/// The compiler that stands in the way.
pub fn refused(facts: &CompilerFacts) -> Option<Compiler> {
    let terms = Terms {
        can_prove: true,
        ..Terms::default()
    };
    match route::routes(facts, terms).into_iter().next()?.obstacle? {
        Obstacle::PastLimit(compiler) => Some(compiler),
        _ => None,
    }
}

/// Why no route is open to `refused`'s user.
pub fn reason(facts: &CompilerFacts, terms: Terms, refused: &Compiler) -> String {
    let routes = route::routes(facts, terms);
    let has_tried_bridge = routes
        .iter()
        .any(|route| route.is_bridged && route.obstacle.is_none());
    match routes.iter().find_map(mixed_pair) {
        _ if has_tried_bridge => {
            "nvcc fails with it even under --allow-unsupported-compiler".to_owned()
        }
        _ if !refused.chosen.is_default() => format!("{} names it", refused.chosen.named_by),
        Some((older, other)) if other.major == refused.major => format!(
            "its standard library disagrees with that of {}, so one program cannot use both",
            older.label()
        ),
        Some((older, other)) => format!(
            "{} names {}, whose standard library disagrees with that of {}",
            other.chosen.named_by,
            other.label(),
            older.label()
        ),
        None => "no supported compiler that works is installed".to_owned(),
    }
}

/// The two compilers, if it is their libraries that block `route`.
pub fn mixed_pair(route: &Route) -> Option<(&Compiler, &Compiler)> {
    match &route.obstacle {
        Some(Obstacle::MixesLibraries(other)) => Some((route.compiler.as_ref()?, other)),
        _ => None,
    }
}
