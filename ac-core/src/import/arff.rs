//! The heading of an ARFF file, the form in which Weka and OpenML keep tables. Its rows are CSV.

use super::input::Input;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;

pub(super) fn is_arff(text: &[u8]) -> bool {
    let mut lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"%"));
    first.and_then(|line| line.get(..9)).is_some_and(|word| word.eq_ignore_ascii_case(b"@relation"))
}

/// Reads up to the first row. Returns the columns' names, and the number of lines read.
pub(super) fn read_names(input: &mut Input) -> Result<(Vec<String>, u64)> {
    let (mut names, mut lines) = (Vec::new(), 0);
    loop {
        let Some(end) = memchr::memchr(b'\n', input.window()) else {
            if input.is_finished() {
                return Err(Error::new(
                    ErrorKind::Recording,
                    "this ARFF file has no rows under a line `@data`",
                ));
            }
            input.read_more()?;
            continue;
        };
        let line = String::from_utf8_lossy(&input.window()[..end]).trim().to_owned();
        input.consume(end + 1);
        lines += 1;
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        if keyword.eq_ignore_ascii_case("@data") {
            break;
        } else if keyword.eq_ignore_ascii_case("@attribute") {
            names.push(name_in(rest.trim_start()).to_owned());
        }
        if names.len() > limits::COLUMNS {
            return Err(limits::too_many_columns());
        }
    }
    if input.window().trim_ascii_start().starts_with(b"{") {
        let cause = "this ARFF file has sparse rows, in `{` and `}`; save it with every value";
        return Err(Error::new(ErrorKind::Recording, cause).at(format_args!("line {}", lines + 1)));
    }
    Ok((names, lines))
}

/// The name in `'ball x' numeric` or `wall {yes,no}`.
fn name_in(declaration: &str) -> &str {
    let name = match declaration.chars().next() {
        Some(quote @ ('\'' | '"')) => declaration[1..].split(quote).next(),
        _ => declaration.split([' ', '\t', '{']).next(),
    };
    name.unwrap_or_default()
}
