//! Inputs from CSV, as spreadsheets and people save it: one column of text, or rows of numbers.

use std::collections::BTreeMap;

use super::samples::{Flaw, Inputs, USUAL};

const DELIMITERS: [u8; 4] = *b",;\t|";

/// For a table of one column, whose commas are often not quoted.
const NO_DELIMITER: u8 = 0;

/// How many rows are looked at to find the delimiter and the header.
const SAMPLE: usize = 50;

/// Headings of columns that number the rows.
const INDEXES: [&str; 4] = ["", "id", "index", "unnamed: 0"];

struct Row {
    line: usize,
    cells: Vec<String>,
}

pub(super) fn read(text: &str, column: Option<&str>) -> Result<Inputs, Flaw> {
    let names = column.as_ref().map_or(&USUAL[..], std::slice::from_ref);
    let position = column.and_then(|column| column.parse::<usize>().ok()?.checked_sub(1));
    let delimiter = delimiter(text, if position.is_some() { &[] } else { names });
    let rows: Vec<_> = rows(text, delimiter).collect();
    let Some(last) = rows.last() else { return Ok(Inputs::Texts(Vec::new())) };
    let rest = text.split('\n').skip(last.line - 1);
    if last.cells.iter().any(|cell| cell.contains('\n'))
        && rest.map(|line| line.matches('"').count()).sum::<usize>() % 2 == 1
    {
        return Err(last.flaw("opens a quote that is never closed", "double each quote in a text"));
    }

    if let Some(at) = position {
        return texts(&rows, at, usual_width(&rows).0);
    }
    if let Some((header, at)) = heading(&rows, names) {
        return texts(&rows[header + 1..], at, rows[header].cells.len());
    }

    let width = usual_width(&rows).0;
    let first = rows.iter().position(|row| row.width() == width).unwrap_or(0);
    let numeric = |row: &Row| row.filled().all(|cell| number(cell, true).is_some());
    if column.is_none() && rows.iter().any(|row| row.width() == width && numeric(row)) {
        let header = Some(&rows[first]).filter(|row| row.is_header());
        if let Some(short) =
            rows[..first].iter().find(|row| row.filled().count() > 1 && numeric(row))
        {
            return Err(short.flaw(&format!("does not have {width} numbers"), "fix that row"));
        }
        return vectors(header, &rows[first + usize::from(header.is_some())..], width, delimiter);
    }
    let what = format!("has no column {:?}, only {:?}", names[0], rows[first].cells);
    Err(rows[first].flaw(&what, "name one with --column NAME; if there is no header, --column 1"))
}

fn texts(rows: &[Row], at: usize, width: usize) -> Result<Inputs, Flaw> {
    if let Some(row) = rows.iter().find(|row| row.width() > width) {
        let what = format!("has {} cells, and not {width}", row.width());
        return Err(row.flaw(&what, "put double quotes around a text that holds the delimiter"));
    }
    let cells = rows.iter().filter_map(|row| row.cells.get(at));
    Ok(Inputs::Texts(cells.filter(|cell| !cell.is_empty()).cloned().collect()))
}

fn vectors(
    header: Option<&Row>,
    rows: &[Row],
    width: usize,
    delimiter: u8,
) -> Result<Inputs, Flaw> {
    let is_index = |at: usize| match header {
        Some(header) => INDEXES.contains(&header.cells[at].to_lowercase().as_str()),
        None => rows.iter().all(|row| row.cells.get(at).is_none_or(String::is_empty)),
    };
    let columns: Vec<_> = (0..width).filter(|&at| !is_index(at)).collect();
    // Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    let decimal_comma =
        delimiter == b';' && !rows.iter().flat_map(Row::filled).any(|cell| cell.contains('.'));
    let vector = |row: &Row| {
        if row.width() != width || columns.is_empty() {
            return Err(row.flaw(&format!("does not have {width} numbers"), "fix that row"));
        }
        let component = |&at: &usize| {
            let cell = &row.cells[at];
            number(cell, decimal_comma).filter(|value| value.is_finite()).ok_or_else(|| {
                row.flaw(
                    &format!("has {cell:?}, which is not a number"),
                    "write every number as in -1234.5, with no mark for thousands",
                )
            })
        };
        columns.iter().map(component).collect()
    };
    rows.iter().map(vector).collect::<Result<_, _>>().map(Inputs::Vectors)
}

fn number(cell: &str, decimal_comma: bool) -> Option<f64> {
    let cell = cell.replace('\u{2212}', "-");
    if decimal_comma { cell.replace(',', ".") } else { cell }.parse().ok()
}

/// The row and column of the first of `names` that heads a column.
fn heading(rows: &[Row], names: &[&str]) -> Option<(usize, usize)> {
    let locate =
        |(index, row): (usize, &Row)| Some((index, names.iter().find_map(|name| row.find(name))?));
    let (header, at) = rows.iter().take(SAMPLE).enumerate().find_map(locate)?;
    // Only titles stand above a header. Below a full row, "question" is somebody's label.
    let is_title = |row: &Row| row.width() < rows[header].width().max(2);
    rows[..header].iter().all(is_title).then_some((header, at))
}

/// The delimiter that sets a heading apart, or else the one that splits the most rows alike.
///
/// `csv-nose` 1.4 will not do here: it splits `1,5;2,5` at its commas, and `2024/01` at its slash.
fn delimiter(text: &str, names: &[&str]) -> u8 {
    let sample = |delimiter| rows(text, delimiter).take(SAMPLE).collect::<Vec<_>>();
    let headed = |rows: &[Row]| heading(rows, names).is_some();
    if headed(&sample(NO_DELIMITER)) {
        return NO_DELIMITER;
    }
    let fit = |delimiter: u8| {
        let rows = sample(delimiter);
        let (width, alike) = usual_width(&rows);
        // On a tie the comma loses: it is the likeliest to be part of a cell.
        (headed(&rows) || (width > 1 && alike * 2 >= rows.len()))
            .then(|| (headed(&rows), alike, delimiter != b',', delimiter))
    };
    DELIMITERS.into_iter().filter_map(fit).max().map_or(NO_DELIMITER, |(.., delimiter)| delimiter)
}

/// The commonest width of `rows`, and how many have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for row in rows {
        *counts.entry(row.width()).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default()
}

/// The rows that are not empty, with their cells trimmed.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).delimiter(delimiter);
    // Text that is already decoded, read with any number of cells, gives no error.
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    // A record's position is that of the blank lines before it.
    let line = move |at: &csv::Position| {
        let rest = text.get(usize::try_from(at.byte()).ok()?..)?;
        Some(
            usize::try_from(at.line()).ok()?
                + rest.bytes().take_while(|&byte| byte == b'\n').count(),
        )
    };
    let row = move |record: csv::StringRecord| Row {
        line: record.position().and_then(line).unwrap_or(1),
        cells: record.iter().map(|cell| cell.trim().to_owned()).collect(),
    };
    records.map(row).filter(|row| row.width() > 0)
}

impl Row {
    /// Its cells up to the last that is filled.
    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    /// Whether it names columns: by words, or by number after an index, as pandas does.
    fn is_header(&self) -> bool {
        let counts = self.filled().zip(0..).all(|(cell, at)| cell.parse() == Ok(at));
        (self.cells[0].is_empty() && counts)
            || self.filled().all(|cell| number(cell, true).is_none())
    }

    fn find(&self, heading: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading.trim()))
    }

    fn flaw(&self, what: &str, hint: &'static str) -> Flaw {
        Flaw(format!("line {} {what}", self.line), hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_of_text_is_found_however_it_was_saved() {
        for (text, column) in [
            ("id,text\n1,\"a, b\"\n2,c\n", None),
            ("Reviews of May;\n;\n ID ; Text \n1;a, b\n;\n2;c", None),
            ("sep=;\ntext;stars\na, b;4,5\nc;3\n", None),
            ("text\tnote\na, b\nc\tx\n", None),
            ("text\na, b\n\"c\"\n", None),
            ("id|review\n1|a, b\n2|c\n", Some("Review")),
            ("review\na, b\nc\n", Some("review")),
            ("1,\"a, b\"\n2,c\n", Some("2")),
        ] {
            let expected = Inputs::Texts(vec!["a, b".into(), "c".into()]);
            assert_eq!(read(text, column).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn rows_of_numbers_are_vectors() {
        for text in [
            "1.5,2\n-3,4e0\n",
            "Samples\n\nx,y,\n1.5,2,\n-3,4,\n",
            ",x,y\n0,1.5,2\n1,-3,4\n",
            ",0,1\n0,1.5,2\n1,-3,4\n",
            "ID;x;y\n7;1,5;2\n8;-3;4\n",
            "1,5;2\n\u{2212}3,0;4\n",
            "1,5;2,0\n-3,0;4,0\n",
        ] {
            let expected = Inputs::Vectors(vec![vec![1.5, 2.0], vec![-3.0, 4.0]]);
            assert_eq!(read(text, None).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn what_is_in_doubt_is_refused_with_its_line() {
        for (text, part) in [
            ("id,text\n\n1,a, b\n2,c\n", "line 3 has 3 cells"),
            ("id,text\n1,\"a\n2,c\n", "line 2 opens a quote"),
            ("id,review\n1,a\n", r#"only ["id", "review"]"#),
            ("review,kind\na,question\nb,praise\n", r#"only ["review", "kind"]"#),
            ("2024/01\n2024/02\n", r#"only ["2024/01"]"#),
            ("x,y\n1,n/a\n3,4\n", r#"line 2 has "n/a""#),
            ("1,n/a\n3,4\n", r#"line 1 has "n/a""#),
            ("x,y\n1,2\n3,NaN\n", r#"line 3 has "NaN""#),
            ("1,2,3\n4,5\n6,7,8\n", "line 2 does not have 3"),
            ("1,2\n3,4,5\n6,7,8\n", "line 1 does not have 3"),
            ("x;y\n1.5;1,234\n", r#"line 2 has "1,234""#),
        ] {
            let Flaw(what, _) = read(text, None).unwrap_err();
            assert!(what.contains(part), "{what}");
        }
    }
}
