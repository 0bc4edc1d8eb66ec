//! Arithmetic on columns: an attribute's `from`.
//!
//! Written here because a column may be called anything, `e` and `min_x` included, which the
//! expression crates read as constants and operators.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, Row, fold};
use crate::base::{limits, words};

/// A column's name, or arithmetic on columns.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    text: String,
    /// A name such as `speed (m/s)` is no arithmetic, but only the recording can tell that it is a column.
    parsed: Result<Parsed, String>,
}

#[derive(Clone, Debug)]
struct Parsed {
    /// Its columns are places in `columns`.
    tree: Node,
    columns: Vec<String>,
}

#[derive(Clone, Debug)]
enum Node {
    Number(f64),
    Column(usize),
    Unary(fn(f64) -> f64, Box<Node>),
    Binary(fn(f64, f64) -> f64, Box<[Node; 2]>),
}

/// A formula whose columns have been found in a recording.
#[derive(Clone, Debug)]
pub(crate) struct BoundFormula(Node);

impl Formula {
    pub(crate) fn column(name: &str) -> Self {
        let parsed = Parsed { tree: Node::Column(0), columns: vec![name.to_owned()] };
        Self { text: name.to_owned(), parsed: Ok(parsed) }
    }

    /// Fails only on text that nobody would call a column.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let unfinished = text.is_empty()
            || text.matches('(').count() != text.matches(')').count()
            || text.ends_with(['+', '-', '*', '/', '^', ',']);
        match Parser::parse(text) {
            Err(cause) if unfinished => {
                Err(Error::new(ErrorKind::Profile, format!("in `{}`: {cause}", words::excerpt(text))))
            }
            parsed => Ok(Self { text: text.to_owned(), parsed }),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The columns that it reads.
    pub(crate) fn columns(&self) -> &[String] {
        self.parsed.as_ref().map_or(std::slice::from_ref(&self.text), |parsed| &parsed.columns)
    }

    /// The columns that it would read from a recording with these columns.
    pub(crate) fn columns_among(&self, columns: &Columns) -> &[String] {
        match columns.find(&self.text) {
            Some(_) => std::slice::from_ref(&self.text),
            None => self.columns(),
        }
    }

    pub(crate) fn bind(&self, columns: &Columns) -> Result<BoundFormula> {
        let tree = match &self.parsed {
            _ if columns.find(&self.text).is_some() => Node::Column(columns.require(&self.text)?),
            Ok(parsed) => {
                let places: Result<Vec<_>> =
                    parsed.columns.iter().map(|name| columns.require(name)).collect();
                parsed.tree.renumbered(&places?)
            }
            Err(cause) => {
                let near = words::nearest(&self.text, columns.names());
                let near = near.map_or(String::new(), |name| format!(" (the nearest is `{name}`)"));
                let cause = format!("`{}` is not a column{near}, and as arithmetic: {cause}", self.text);
                return Err(Error::new(ErrorKind::Recording, cause));
            }
        };
        Ok(BoundFormula(tree))
    }
}

/// Spacing and letter case do not count.
impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        let plain = |formula: &Self| formula.text.replace(char::is_whitespace, "").to_lowercase();
        // A space within a column's name does count.
        plain(self) == plain(other)
            && self.columns().iter().map(|name| fold(name)).eq(other.columns().iter().map(|name| fold(name)))
    }
}

impl BoundFormula {
    /// The column, if the formula is nothing more.
    #[inline]
    pub(crate) fn column(&self) -> Option<usize> {
        match self.0 {
            Node::Column(column) => Some(column),
            _ => None,
        }
    }

    /// NaN if any input is missing or is text.
    #[inline]
    pub(crate) fn evaluate(&self, row: &Row) -> f64 {
        self.evaluate_with(&|column| row.cell(column).number().unwrap_or(f64::NAN))
    }

    #[inline]
    pub(crate) fn evaluate_with(&self, number_in: &impl Fn(usize) -> f64) -> f64 {
        self.column().map_or_else(|| self.0.evaluate(number_in), number_in)
    }
}

impl Node {
    fn evaluate(&self, number_in: &impl Fn(usize) -> f64) -> f64 {
        // Comparisons, `min` and the like would otherwise turn a missing input into a number.
        match self {
            Self::Number(number) => *number,
            Self::Column(column) => number_in(*column),
            Self::Unary(apply, input) => match input.evaluate(number_in) {
                x if x.is_nan() => x,
                x => apply(x),
            },
            Self::Binary(apply, inputs) => {
                match (inputs[0].evaluate(number_in), inputs[1].evaluate(number_in)) {
                    (x, y) if x.is_nan() || y.is_nan() => f64::NAN,
                    (x, y) => apply(x, y),
                }
            }
        }
    }

    fn renumbered(&self, places: &[usize]) -> Self {
        match self {
            Self::Number(number) => Self::Number(*number),
            Self::Column(column) => Self::Column(places[*column]),
            Self::Unary(apply, input) => Self::Unary(*apply, Box::new(input.renumbered(places))),
            Self::Binary(apply, inputs) => {
                Self::Binary(*apply, Box::new(inputs.each_ref().map(|input| input.renumbered(places))))
            }
        }
    }
}

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

// libm rounds alike on every platform; the system's own functions do not.
const UNARY: [(&str, Unary); 8] = [
    ("abs", f64::abs),
    ("ceil", f64::ceil),
    ("cos", libm::cos),
    ("floor", f64::floor),
    ("round", f64::round),
    ("sign", |x| if x == 0.0 { 0.0 } else { x.signum() }),
    ("sin", libm::sin),
    ("sqrt", f64::sqrt),
];
const BINARY: [(&str, Binary); 4] =
    [("atan2", libm::atan2), ("hypot", libm::hypot), ("max", f64::max), ("min", f64::min)];

/// The functions that a formula can call.
pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    UNARY.iter().map(|known| known.0).chain(BINARY.iter().map(|known| known.0))
}

const POWER: u8 = 4;
/// With how tightly each binds. Longer spellings come first.
const OPERATORS: [(&str, u8, Binary); 13] = [
    ("<=", 1, |x, y| f64::from(x <= y)),
    (">=", 1, |x, y| f64::from(x >= y)),
    ("==", 1, |x, y| f64::from(x == y)),
    ("!=", 1, |x, y| f64::from(x != y)),
    ("=", 1, |x, y| f64::from(x == y)),
    ("<", 1, |x, y| f64::from(x < y)),
    (">", 1, |x, y| f64::from(x > y)),
    ("+", 2, |x, y| x + y),
    ("-", 2, |x, y| x - y),
    ("*", 3, |x, y| x * y),
    ("/", 3, |x, y| x / y),
    ("%", 3, |x, y| x % y),
    ("^", POWER, libm::pow),
];

/// Bounds the tree's depth, and so the stack that evaluating it takes.
const MOST_OPERANDS: usize = 500;

struct Parser<'a> {
    rest: &'a str,
    columns: Vec<String>,
    operands: usize,
}

impl<'a> Parser<'a> {
    fn parse(text: &'a str) -> Result<Parsed, String> {
        let mut parser = Self { rest: text, columns: Vec::new(), operands: 0 };
        let tree = parser.expression(0, 0)?;
        match parser.rest {
            "" => Ok(Parsed { tree, columns: parser.columns }),
            _ => Err(parser.expected("an operator")),
        }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} before `{}`", words::excerpt(rest)),
        }
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest.starts_with(mark) && !self.advance(mark.len()).is_empty()
    }

    fn require(&mut self, mark: &str) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    /// Reads operators that bind more tightly than `floor`.
    fn expression(&mut self, floor: u8, depth: usize) -> Result<Node, String> {
        let mut left = self.operand(depth)?;
        while let Some(&(mark, binds, apply)) =
            OPERATORS.iter().find(|(mark, ..)| self.rest.starts_with(mark))
            && binds > floor
        {
            self.advance(mark.len());
            let right = self.expression(if binds == POWER { POWER - 1 } else { binds }, depth + 1)?;
            left = Node::Binary(apply, Box::new([left, right]));
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Node, String> {
        self.operands += 1;
        if depth > limits::NESTING || self.operands > MOST_OPERANDS {
            return Err(format!("it is past the limit of {MOST_OPERANDS} terms, {} deep", limits::NESTING));
        }
        if self.eat("-") {
            return Ok(Node::Unary(|x| -x, Box::new(self.expression(POWER - 1, depth + 1)?)));
        }
        if self.eat("(") {
            let inner = self.expression(0, depth + 1)?;
            return self.require(")").map(|()| inner);
        }
        if self.eat("{") {
            let name = self.advance(self.rest.find('}').unwrap_or(self.rest.len()));
            return self.require("}").map(|()| self.column(name.trim()));
        }
        let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
        if self.rest.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.')
            && let Ok((number, bytes)) = fast_float2::parse_partial::<f64, _>(self.rest)
            && !self.rest[bytes..].starts_with(is_word)
        {
            self.advance(bytes);
            return Ok(Node::Number(number));
        }
        match self.advance(self.rest.find(|letter| !is_word(letter)).unwrap_or(self.rest.len())) {
            "" => Err(self.expected("a column or a number")),
            name if self.eat("(") => self.call(name, depth + 1),
            name => Ok(self.column(name)),
        }
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Node, String> {
        let call = if let Some(&(_, apply)) = UNARY.iter().find(|known| known.0 == name) {
            Node::Unary(apply, Box::new(self.expression(0, depth)?))
        } else if let Some(&(_, apply)) = BINARY.iter().find(|known| known.0 == name) {
            let first = self.expression(0, depth)?;
            self.require(",")?;
            Node::Binary(apply, Box::new([first, self.expression(0, depth)?]))
        } else {
            return Err(format!("there is no function `{name}`{}", words::hint(name, function_names())));
        };
        self.require(")").map(|()| call)
    }

    fn column(&mut self, name: &str) -> Node {
        Node::Column(self.columns.iter().position(|known| known == name).unwrap_or_else(|| {
            self.columns.push(name.to_owned());
            self.columns.len() - 1
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<f64> {
        let columns = Columns::new(["x", "min_x", "e", "Pos Y (m)", "hit-points", "gone"]);
        let mut row = Row::new(&columns);
        [3.0, 4.0, 5.0, 6.0, 7.0].into_iter().enumerate().for_each(|(column, n)| row.set_number(column, n));
        Ok(Formula::parse(text)?.bind(&columns)?.evaluate(&row))
    }

    #[test]
    fn follows_the_usual_precedence() {
        for (text, expected) in [
            ("1 + 2 * X", 7.0),
            ("x - 1 - 1", 1.0),
            ("-x ^ 2", -9.0),
            ("2 ^ x ^ 2", 512.0),
            ("hypot(x, min_x) - e", 0.0),
            ("abs(x - {pos y (m)}) / 2e0", 1.5),
            ("x + 1 >= min_x", 1.0),
            ("Pos Y (m)", 6.0),
            ("hit-points", 7.0),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_missing_input_gives_a_missing_result() {
        for text in ["gone + 1", "max(gone, 1)", "gone < 1", "gone ^ 0"] {
            assert!(value(text).unwrap().is_nan(), "{text}");
        }
    }

    #[test]
    fn says_what_is_wrong() {
        let deep = format!("{}x{}", "(".repeat(9999), ")".repeat(9999));
        for (text, expected) in [
            ("abs(x", "expected `)`"),
            ("sqr(x)", "did you mean `sqrt`"),
            ("mn_x + 1", "`min_x`"),
            (&deep, "limit"),
        ] {
            assert!(value(text).unwrap_err().cause.contains(expected), "{expected}");
        }
    }
}
