//! When two runs count as the same.

use glam::{DMat3, DMat4, DVec4, Mat4};

use crate::Model;
use crate::model::{ColorSource, Element, Event, Vertex};

/// In the relaxed mode, relative to the largest elements of the modelview matrix and the position.
const POSITION_TOLERANCE: f64 = 1e-4;
/// The same for the inverse matrix, times the matrix's condition number.
const NORMAL_TOLERANCE: f64 = 1e-4;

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

fn vector(bits: [u32; 4]) -> DVec4 {
    bits.map(|bits| f64::from(f32::from_bits(bits))).into()
}

fn largest(elements: &[f64]) -> f64 {
    elements.iter().fold(0.0, |most, element| element.abs().max(most))
}

fn positions_are_close(matrices: [DMat4; 2], positions: [DVec4; 2]) -> bool {
    let scale = largest(&matrices[0].to_cols_array()) * largest(&positions[0].to_array());
    let eyes = [0, 1].map(|side| matrices[side] * positions[side]);
    !eyes[0].is_finite() || eyes[0].abs_diff_eq(eyes[1], POSITION_TOLERANCE * scale)
}

fn normals_are_close(matrices: [DMat4; 2], normals: [DVec4; 2]) -> bool {
    let inverses = matrices.map(|matrix| DMat3::from_mat4(matrix).try_inverse());
    let [Some(wanted), Some(got)] = inverses else { return true };
    let scale = largest(&wanted.to_cols_array());
    let condition = scale * largest(&DMat3::from_mat4(matrices[0]).to_cols_array());
    let eyes =
        [wanted.transpose() * normals[0].truncate(), got.transpose() * normals[1].truncate()];
    eyes[0].abs_diff_eq(eyes[1], NORMAL_TOLERANCE * scale * condition)
}

/// Compares what is drawn where. This is the only place that looks at positions, normals and the
/// modelview matrix of a draw.
fn compare_vertices(expected: &Element, actual: &Element) -> Result<(), Difference> {
    let matrices = [expected, actual].map(|element| element.conditions.modelview);
    if matrices[0].bits() == matrices[1].bits() && expected.corners == actual.corners {
        return Ok(());
    }
    require(
        expected.conditions.may_bake || expected.corners != actual.corners,
        Difference::Modelview,
    )?;
    let matrices = matrices.map(|matrix| Mat4::from_cols_array(&matrix.0).as_dmat4());
    let is_close = |(a, b): (&Vertex, &Vertex)| {
        *a == Vertex { position: a.position, normal: a.normal, ..*b }
            && positions_are_close(matrices, [a.position, b.position].map(vector))
            && (!expected.conditions.is_lit
                || normals_are_close(matrices, [a.normal, b.normal].map(vector)))
    };
    let may_differ = expected.conditions.may_bake && expected.corners.len() == actual.corners.len();
    require(
        may_differ && expected.corners.iter().zip(&actual.corners).all(is_close),
        Difference::Corners,
    )
}

/// Flat shading may, and must, replace smooth where interpolation would round a constant colour.
fn compare_shading(expected: &Element, actual: &Element) -> Result<(), Difference> {
    let (wanted, got) = (&expected.conditions, &actual.conditions);
    let is_interpolated = |element: &Element| element.color == ColorSource::Vertices;
    let rounds = wanted.rounds_colors && !wanted.is_flat;
    if got.is_flat != wanted.is_flat {
        let secondary = expected.corners[0].secondary_color;
        let is_constant = !is_interpolated(expected)
            && expected.corners.iter().all(|corner| corner.secondary_color == secondary);
        return require(rounds && is_constant, Difference::ShadeModel);
    }
    let must_agree = rounds && wanted.rounding_is_knowable && expected.color != ColorSource::Either;
    let agrees = is_interpolated(expected) == is_interpolated(actual);
    require(agrees || !must_agree, Difference::ColorSource)
}

fn compare_events(expected: &Event, actual: &Event) -> Result<(), Difference> {
    match (expected, actual) {
        (Event::Element(a), Event::Element(b)) if (a.mode, a.number) == (b.mode, b.number) => {
            let reversed = a.wound_like(b);
            let a = reversed.as_ref().unwrap_or(a);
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

/// Checks that two runs in the relaxed mode have baked the same transforms, bit for bit.
pub(crate) fn compare_baking(first: &Model, second: &Model) -> Result<(), String> {
    fn visible(model: &Model) -> impl Iterator<Item = (&Event, &Element)> {
        model.events().iter().filter_map(|event| match event {
            Event::Element(element) if !element.is_hidden => Some((event, element)),
            _ => None,
        })
    }
    let places = |Element { corners, conditions, .. }: &Element| {
        let place = |corner: &Vertex| (corner.position, conditions.is_lit.then_some(corner.normal));
        (conditions.modelview.bits(), corners.iter().map(place).collect::<Vec<_>>())
    };
    match visible(first).zip(visible(second)).find(|((_, a), (_, b))| places(a) != places(b)) {
        Some(((a, _), (b, _))) => Err(format!("{a} is baked differently, as {b}")),
        None => Ok(()),
    }
}
