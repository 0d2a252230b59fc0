//! The ways to a host compiler that nvcc works with: another default, or the bridge.

pub mod bridge;
pub mod debian;
pub mod default;
pub mod front_end;
pub mod obstacle;
pub mod route;
#[cfg(test)]
mod route_tests;
pub mod whole_build;

use crate::fixes::Fix;
use crate::model::{CompilerFacts, Obstacle, Route, Survey, Terms};

const NVCC: &str = include_str!("nvcc.sh");
const OUTER_PATH: &str = include_str!("outer-path.sh");

/// Why nvcc refuses its compiler, if it does, and whether only the bridge would cure that.
fn need(survey: &Survey) -> Option<(String, bool)> {
    let routes = route::routes(&survey.compilers, Terms::default());
    let Some(Obstacle::PastLimit(refused)) = &routes.first()?.obstacle else {
        return None;
    };
    let is_bridge =
        route::can_be_bridged(refused) && routes.iter().all(|route| route.obstacle.is_some());
    Some((refused.excess()?, is_bridge))
}

/// For a command that proves nothing, and is to make the fixes `asked` besides those that are there.
pub fn route_with(survey: &Survey, asked: &[&Fix]) -> Route {
    let is_asked = |fix: &Fix| asked.iter().any(|asked| asked.id == fix.id);
    let present = route::present(&survey.compilers);
    let may_choose = is_asked(&default::FIX) || survey.present.contains(default::FIX.id);
    // What this shell names is of no concern to a lasting change, and asking for a substitute beats the bridge.
    let is_bridged = present.is_bridged && !is_asked(&default::FIX);
    let facts = CompilerFacts {
        in_shell: None,
        is_bridged,
        ..survey.compilers.clone()
    };
    let first = route::usable(&facts, Terms::default()).next();
    let mut route = first.filter(|_| may_choose).unwrap_or(present);
    route.is_bridged = survey.compilers.is_bridged || is_asked(&bridge::FIX);
    route
}
