//! The map that a player would draw.

mod axis;
mod chart;
mod explored;
mod graph_text;
mod label;
mod legend;
mod page;
mod place;
mod route;
mod squeeze;
mod svg;

use chart::Chart;
pub(crate) use explored::{explored, explored_room};

use crate::check::Proof;
use crate::error::Error;
use crate::prove::Goal;
use crate::world::World;

/// Past this, a page is no use to anyone, and placing it is slow.
const MOST_ROOMS: usize = 2_000;
const MOST_PASSAGES: usize = 8_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Svg,
    /// Each room whose id is a number shows that too.
    NumberedSvg,
    Dot,
    Mermaid,
}

/// `prove` is called only if the world is small enough to draw. Without it, the map is for a
/// player, and gives nothing away.
pub(crate) fn draw(
    world: &World,
    goal: Option<&Goal>,
    notation: Notation,
    prove: Option<impl FnOnce() -> Proof>,
) -> Result<String, Error> {
    let mut chart = Chart::new(world, &goal.map(|goal| goal.rooms.clone()).unwrap_or_default());
    let (rooms, passages) = (chart.rooms.len(), chart.links.len());
    let is_svg = matches!(notation, Notation::Svg | Notation::NumberedSvg);
    chart.shows_numbers = notation == Notation::NumberedSvg;
    if is_svg && (rooms > MOST_ROOMS || passages > MOST_PASSAGES) {
        return Err(Error(format!(
            "this map has {rooms} rooms and {passages} passages, and the limit for SVG is \
            {MOST_ROOMS} and {MOST_PASSAGES} (too-large); use `--format dot`, and Graphviz"
        )));
    }
    match prove {
        Some(prove) => chart.mark(&prove()),
        None => chart.remove_spoilers(),
    }
    Ok(match notation {
        Notation::Svg | Notation::NumberedSvg => svg::sheet(&chart),
        Notation::Dot => graph_text::dot(&chart),
        Notation::Mermaid => graph_text::mermaid(&chart),
    })
}
