//! Draws reports and comparisons as SVG, whose viewer supplies the font.

#[cfg(feature = "png")]
mod raster;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
#[cfg(feature = "png")]
pub use raster::png;

use crate::{Comparison, GROUP_SHARE, Report, TransformResult, to_f64};

// Blue against orange, which every common kind of colour vision tells apart.
const INSIDE: RGBColor = RGBColor(0x4c, 0x8f, 0xc9);
const OUTSIDE: RGBColor = RGBColor(0xe8, 0x96, 0x4a);
const NOISE: RGBColor = RGBColor(0xb4, 0xb9, 0xbf);
const GRID: RGBColor = RGBColor(0xe6, 0xe8, 0xeb);
const INK: RGBColor = RGBColor(0x22, 0x26, 0x2b);
const FAINT: RGBColor = RGBColor(0x62, 0x69, 0x72);

const MARGIN: f64 = 20.0;
/// Where a chart begins, below its title.
const TOP: f64 = 92.0;
/// No font is measured, so this is a generous guess at the width of a label's character.
const CHAR_WIDTH: f64 = 7.6;
const LABEL_CHARS: usize = 32;

/// Why a chart could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the chart: {0}")]
pub struct ChartError(Box<dyn std::error::Error + Send + Sync>);

impl From<DrawingAreaErrorKind<std::io::Error>> for ChartError {
    fn from(error: DrawingAreaErrorKind<std::io::Error>) -> Self {
        Self(error.into())
    }
}

type Drawn = Result<(), ChartError>;
type Point = (f64, f64);

/// A bar for the invariance under each transform, with its interval, below the baseline's.
pub fn signature(report: &Report) -> Result<String, ChartError> {
    const ROW: f64 = 26.0;
    const SPAN: f64 = 400.0;
    let baseline = report.baseline.iter().map(|result| (result, "(same input)", NOISE));
    let colour = |result: &TransformResult| {
        if result.in_group() == Some(true) { INSIDE } else { OUTSIDE }
    };
    let results =
        report.results.iter().map(|result| (result, result.name.as_str(), colour(result)));
    let rows: Vec<_> = baseline.chain(results).collect();

    let left = gutter(rows.iter().map(|&(_, name, _)| name));
    let (x, bottom) = (|share: f64| left + share * SPAN, TOP + ROW * to_f64(rows.len()));
    let columns = [85.0, 165.0, 245.0].map(|offset| x(1.0) + offset);
    draw((columns[2] + MARGIN, bottom + 66.0), |canvas| {
        let (signature, unfinished) = (&report.signature, report.stopped.as_ref());
        let method = format!(
            "Share of trials whose output kept a similarity of {} or more. Inputs: {}, repeats: {}.{}",
            signature.sim_threshold,
            report.n_inputs,
            report.repeats,
            unfinished.map_or("", |_| " Unfinished."),
        );
        canvas.title(&signature.model_name, &method)?;
        for (at, heading) in columns.into_iter().zip(["invariance", "similarity", "decisions"]) {
            canvas.text(heading, (at, TOP - 12.0), HPos::Right, FAINT)?;
        }
        canvas.text("mean", (columns[1], TOP - 26.0), HPos::Right, FAINT)?;
        canvas.text("changed", (columns[2], TOP - 26.0), HPos::Right, FAINT)?;
        for tick in [0.0, 0.25, 0.5, 0.75, 1.0] {
            canvas.line((x(tick), TOP), (x(tick), bottom), GRID)?;
            canvas.text(&tick.to_string(), (x(tick), bottom + 12.0), HPos::Center, FAINT)?;
        }
        canvas.line((x(GROUP_SHARE), TOP - 4.0), (x(GROUP_SHARE), bottom), FAINT)?;
        canvas.text("group", (x(GROUP_SHARE), TOP - 12.0), HPos::Center, FAINT)?;

        for (row, &(result, name, colour)) in rows.iter().enumerate() {
            let y = TOP + ROW * (to_f64(row) + 0.5);
            canvas.text(&label(name, LABEL_CHARS), (left - 10.0, y), HPos::Right, INK)?;
            let Some(metrics) = result.metrics else {
                canvas.text("n/a: it changed no input", (left + 6.0, y), HPos::Left, FAINT)?;
                continue;
            };
            canvas.fill((left, y - 8.0), (x(metrics.invariance), y + 8.0), colour)?;
            canvas.whisker(x(metrics.invariance_ci.low), x(metrics.invariance_ci.high), y)?;
            let values = [metrics.invariance, metrics.mean_similarity, metrics.decision_change];
            for (at, value) in columns.into_iter().zip(values) {
                canvas.text(&format!("{value:.2}"), (at, y), HPos::Right, INK)?;
            }
        }

        let y = bottom + 42.0;
        for (at, colour, meaning) in
            [(left, INSIDE, "in the group"), (left + 130.0, OUTSIDE, "not in it")]
        {
            canvas.fill((at, y - 6.0), (at + 12.0, y + 6.0), colour)?;
            canvas.text(meaning, (at + 18.0, y), HPos::Left, FAINT)?;
        }
        canvas.whisker(left + 240.0, left + 264.0, y)?;
        canvas.text("95% interval", (left + 272.0, y), HPos::Left, FAINT)
    })
}

/// A heat map of the centred similarity of each pair of models.
pub fn comparison(comparison: &Comparison) -> Result<String, ChartError> {
    const CELL: Point = (84.0, 44.0);
    let numbered = |(name, at): (&String, u32)| format!("{} ({at})", label(name, LABEL_CHARS - 6));
    let names: Vec<_> = comparison.model_names.iter().zip(1..).map(numbered).collect();
    let left = gutter(names.iter().map(String::as_str));
    let corner = |column, row| (left + CELL.0 * to_f64(column), TOP + CELL.1 * to_f64(row));
    let (right, bottom) = corner(names.len(), names.len());
    draw(((right + MARGIN).max(520.0), bottom + MARGIN), |canvas| {
        let method = "1: they differ from the average alike. -1: in opposite ways.";
        canvas.title("Centred similarity of signatures", method)?;
        for (row, (name, cells)) in names.iter().zip(&comparison.similarity).enumerate() {
            let (x, y) = corner(row, row);
            canvas.text(name, (left - 10.0, y + CELL.1 / 2.0), HPos::Right, INK)?;
            let number = format!("({})", row + 1);
            canvas.text(&number, (x + CELL.0 / 2.0, TOP - 12.0), HPos::Center, INK)?;
            for (column, cell) in cells.iter().enumerate() {
                let (x, y) = corner(column, row);
                let shade = |value: f64| {
                    if value < 0.0 { OUTSIDE.mix(-value) } else { INSIDE.mix(value) }
                };
                let colour = cell.map_or(GRID.mix(1.0), shade);
                canvas.fill((x + 1.0, y + 1.0), (x + CELL.0 - 1.0, y + CELL.1 - 1.0), colour)?;
                let value = cell.map_or("n/a".into(), |value| format!("{value:.2}"));
                canvas.text(&value, (x + CELL.0 / 2.0, y + CELL.1 / 2.0), HPos::Center, INK)?;
            }
        }
        Ok(())
    })
}

struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl Canvas<'_> {
    fn title(&self, title: &str, method: &str) -> Drawn {
        let font = ("sans-serif", 21, FontStyle::Bold).into_font().color(&INK);
        self.0.draw(&Text::new(label(title, 56), pixel((MARGIN, 16.0)), font))?;
        self.text(method, (MARGIN, 46.0), HPos::Left, FAINT)
    }

    fn text(&self, text: &str, at: Point, align: HPos, colour: RGBColor) -> Drawn {
        let font = ("sans-serif", 16).into_font().color(&colour).pos(Pos::new(align, VPos::Center));
        Ok(self.0.draw(&Text::new(text, pixel(at), font))?)
    }

    fn line(&self, from: Point, to: Point, colour: RGBColor) -> Drawn {
        Ok(self.0.draw(&PathElement::new([pixel(from), pixel(to)], colour))?)
    }

    fn whisker(&self, from: f64, to: f64, y: f64) -> Drawn {
        self.line((from, y), (to, y), INK)?;
        [from, to].into_iter().try_for_each(|x| self.line((x, y - 4.0), (x, y + 4.0), INK))
    }

    fn fill(&self, from: Point, to: Point, colour: impl Color) -> Drawn {
        Ok(self.0.draw(&Rectangle::new([pixel(from), pixel(to)], colour.filled()))?)
    }
}

fn draw(size: Point, paint: impl FnOnce(&Canvas) -> Drawn) -> Result<String, ChartError> {
    let (mut svg, (width, height)) = (String::new(), pixel(size));
    let backend = SVGBackend::with_string(&mut svg, (width.unsigned_abs(), height.unsigned_abs()));
    let canvas = Canvas(backend.into_drawing_area());
    canvas.0.fill(&WHITE)?;
    paint(&canvas)?;
    canvas.0.present()?;
    drop(canvas);
    Ok(svg)
}

/// The width that `labels` need to the left of a chart.
fn gutter<'a>(labels: impl Iterator<Item = &'a str>) -> f64 {
    let longest = labels.map(|label| label.chars().count()).max().unwrap_or(0);
    MARGIN + 10.0 + CHAR_WIDTH * to_f64(longest.min(LABEL_CHARS))
}

/// At most `chars` of `name`. The backend escapes markup, but not what XML forbids outright.
fn label(name: &str, chars: usize) -> String {
    let allowed = |c: char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let shown = name.chars().map(|c| if allowed(c) { c } else { char::REPLACEMENT_CHARACTER });
    shown.take(chars).chain(name.chars().nth(chars).map(|_| '…')).collect()
}

#[expect(clippy::cast_possible_truncation, reason = "a chart is a few hundred pixels across")]
fn pixel((x, y): Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}
