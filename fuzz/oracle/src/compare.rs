//! When two runs count as the same.

use crate::Model;
use crate::model::{ColorSource, Element, Event};

#[derive(Clone, Copy, Debug)]
enum Difference {
    Kind,
    State,
    Modelview,
    Corners,
    ShadeModel,
    ColorSource,
}

impl Difference {
    fn explain(self, expected: &Event, actual: &Event) -> String {
        match (self, expected, actual) {
            (Difference::State, ..) => expected.state().differences(actual.state()),
            (Difference::Modelview, Event::Element(a), Event::Element(b)) => {
                let [wanted, got] = [a, b].map(|element| element.conditions.modelview);
                format!("the modelview is {got:?}, not {wanted:?}")
            }
            _ => format!("{self:?} differs in {actual}"),
        }
    }
}

fn require(holds: bool, difference: Difference) -> Result<(), Difference> {
    if holds { Ok(()) } else { Err(difference) }
}

/// Compares what is drawn where. This is the only place that looks at positions, normals and the
/// modelview matrix of a draw.
fn compare_vertices(expected: &Element, actual: &Element) -> Result<(), Difference> {
    let matrices = [expected, actual].map(|element| element.conditions.modelview);
    require(matrices[0].bits() == matrices[1].bits(), Difference::Modelview)?;
    require(expected.corners == actual.corners, Difference::Corners)
}

/// Flat shading may, and must, replace smooth where interpolation would round a constant colour.
fn compare_shading(expected: &Element, actual: &Element) -> Result<(), Difference> {
    let (wanted, got) = (&expected.conditions, &actual.conditions);
    let is_interpolated = |element: &Element| element.conditions.color == ColorSource::Vertices;
    let rounds = wanted.rounds_colors && !wanted.is_flat;
    if got.is_flat != wanted.is_flat {
        let secondary = expected.corners[0].secondary_color;
        let is_constant = !is_interpolated(expected)
            && expected.corners.iter().all(|corner| corner.secondary_color == secondary);
        return require(rounds && is_constant, Difference::ShadeModel);
    }
    let must_agree = rounds && wanted.rounding_is_knowable && wanted.color != ColorSource::Either;
    let agrees = is_interpolated(expected) == is_interpolated(actual);
    require(agrees || !must_agree, Difference::ColorSource)
}

fn compare_events(expected: &Event, actual: &Event) -> Result<(), Difference> {
    match (expected, actual) {
        (Event::Element(a), Event::Element(b)) if (a.mode, a.number) == (b.mode, b.number) => {
            compare_vertices(a, b)?;
            require(a.conditions.settings == b.conditions.settings, Difference::State)?;
            compare_shading(a, b)
        }
        (Event::Seen(a, wanted), Event::Seen(b, got)) if a == b => {
            require(wanted == got, Difference::State)
        }
        _ => Err(Difference::Kind),
    }
}

/// Compares the reference's events with dlvm's, which may lack elements that nothing can see.
pub(crate) fn compare(expected: &Model, actual: &Model) -> Result<(), String> {
    if let Some(misuse) = actual.misuse() {
        return Err(format!("the backend was misused: {misuse}"));
    }
    let mut actual = actual.events().iter().peekable();
    for (index, event) in expected.events().iter().enumerate() {
        let is_hidden = matches!(event, Event::Element(element) if element.is_hidden);
        let next = actual.peek().ok_or_else(|| format!("event {index} is missing: {event}"))?;
        match compare_events(event, next) {
            Ok(()) => _ = actual.next(),
            Err(_) if is_hidden => {}
            Err(problem) => {
                return Err(format!("at event {index}, {event}: {}", problem.explain(event, next)));
            }
        }
    }
    actual.next().map_or(Ok(()), |event| Err(format!("there is an extra event: {event}")))
}
