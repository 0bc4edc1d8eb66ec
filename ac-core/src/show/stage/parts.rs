//! The entries of a `[stage]` table: how each is read, and what it shows of a row.

use super::inputs::{BoundInputs, Inputs, Number, Text, When};
use super::scene::{Arrow, Bar, Colour, Figure, Label, Outline, Place, Pose, Shape, Side};
use crate::base::error::Result;
use crate::base::row::Row;
use crate::base::words;
use crate::model::profile::section::{Entry, Section};

const COLOURS: [(&str, u32); 12] = [
    ("blue", 0x56a8f5),
    ("orange", 0xf59e42),
    ("green", 0x4cc38a),
    ("purple", 0xb08cf0),
    ("yellow", 0xf2d352),
    ("teal", 0x3fc7c7),
    ("pink", 0xf28cc0),
    ("red", 0xef5f5f),
    ("brown", 0xa9795a),
    ("white", 0xeef1f5),
    ("grey", 0x8b95a5),
    ("black", 0x0b0d11),
];
const GREEN: usize = 2;
const YELLOW: usize = 4;
const WHITE: usize = 9;
const GREY: usize = 10;

const POSES: [(&str, Pose); 13] = [
    ("stand", Pose::Stand),
    ("walk", Pose::Walk),
    ("jump", Pose::Jump),
    ("crouch", Pose::Crouch),
    ("wind_up", Pose::WindUp),
    ("strike", Pose::Strike),
    ("strike_low", Pose::StrikeLow),
    ("strike_up", Pose::StrikeUp),
    ("guard", Pose::Guard),
    ("guard_low", Pose::GuardLow),
    ("lean_back", Pose::LeanBack),
    ("hurt", Pose::Hurt),
    ("down", Pose::Down),
];

/// The keys of which a figure may have one.
pub(super) const FACINGS: [&str; 3] = ["facing", "angle", "towards"];

const SIDES: [(&str, Side); 4] =
    [("left", Side::Left), ("right", Side::Right), ("centre", Side::Centre), ("center", Side::Centre)];

fn opaque(rgb: u32) -> Colour {
    (rgb << 8 | 0xff).to_be_bytes()
}

pub(super) fn read_colour(entry: Entry) -> Result<Colour> {
    let Some(digits) = entry.text()?.strip_prefix('#') else { return entry.choice(&COLOURS).map(opaque) };
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => Ok(opaque(rgb)),
        (8, Ok(rgba)) => Ok(rgba.to_be_bytes()),
        _ => Err(entry.error(format!("`#{}` is not a colour such as #4080ff", words::excerpt(digits)))),
    }
}

fn colour(section: Section, default: usize) -> Result<Colour> {
    Ok(section.optional("colour", read_colour)?.unwrap_or(opaque(COLOURS[default].1)))
}

fn when(section: Section, inputs: &mut Inputs) -> Result<When> {
    Ok(section.optional("when", |entry| inputs.when(entry))?.unwrap_or_default())
}

fn text(section: Section, key: &str, inputs: &mut Inputs) -> Result<Text> {
    Ok(section.optional(key, |entry| inputs.text(entry))?.unwrap_or_default())
}

fn pair(entry: Entry, inputs: &mut Inputs) -> Result<[Number; 2]> {
    match entry.elements()[..] {
        [x, y] => Ok([inputs.number(x)?, inputs.number(y)?]),
        _ => Err(entry.error(format!("`{}` must be a place: [x, y]", entry.key))),
    }
}

fn point([x, y]: [Number; 2], inputs: &BoundInputs, row: &Row) -> Option<Place> {
    Some([inputs.number(x, row)?, inputs.number(y, row)?])
}

/// The one of `keys` that the table has, if any.
fn one_of<'a>(section: Section<'a>, keys: &[&str]) -> Result<Option<Entry<'a>>> {
    let mut given = keys.iter().filter_map(|key| section.get(key));
    match (given.next(), given.next()) {
        (Some(first), Some(second)) => {
            Err(second.error(format!("give either `{}` or `{}`, not both", first.key, second.key)))
        }
        (first, _) => Ok(first),
    }
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Box,
    Line,
    Polygon,
    Circle,
}

#[derive(Clone, Debug)]
pub(super) struct ShapePart {
    form: Form,
    numbers: Vec<Number>,
    colour: Colour,
    filled: bool,
    width: f32,
    when: When,
}

impl ShapePart {
    pub(super) fn read(entry: Entry, inputs: &mut Inputs) -> Result<Self> {
        const FORMS: [&str; 4] = ["box", "line", "polygon", "circle"];
        let section = entry.section()?.only(&[FORMS, ["colour", "filled", "width", "when"]].concat())?;
        let formless = || section.error("a shape needs one of `box`, `line`, `polygon` and `circle`");
        let given = one_of(section, &FORMS)?.ok_or_else(formless)?;
        let numbers = section.each(given.key, |entry| inputs.number(entry))?;
        let (count, paired) = (numbers.len(), numbers.len().is_multiple_of(2));
        let (form, fits, wanted) = match given.key {
            "box" => (Form::Box, count == 4, "two corners: [x1, y1, x2, y2]"),
            "line" => (Form::Line, count >= 4 && paired, "two or more points: [x1, y1, x2, y2, …]"),
            "polygon" => (Form::Polygon, count >= 6 && paired, "three or more corners: [x1, y1, x2, y2, …]"),
            _ => (Form::Circle, count == 3, "a centre and a radius: [x, y, radius]"),
        };
        if !fits {
            return Err(given.error(format!("`{}` must be {wanted}", given.key)));
        }
        Ok(Self {
            form,
            numbers,
            colour: colour(section, GREY)?,
            filled: section.optional("filled", Entry::boolean)?.unwrap_or(true),
            width: section
                .optional("width", Entry::number)?
                .map_or(1.5, |width| width.clamp(0.0, 100.0) as f32),
            when: when(section, inputs)?,
        })
    }

    pub(super) fn show(&self, inputs: &BoundInputs, row: &Row) -> Option<Shape> {
        inputs.holds(&self.when, row).then_some(())?;
        let n: Vec<f32> =
            self.numbers.iter().map(|&number| inputs.number(number, row)).collect::<Option<_>>()?;
        let outline = match self.form {
            Form::Box => Outline::Polygon(vec![[n[0], n[1]], [n[2], n[1]], [n[2], n[3]], [n[0], n[3]]]),
            Form::Line => Outline::Line(n.as_chunks().0.to_vec()),
            Form::Polygon => Outline::Polygon(n.as_chunks().0.to_vec()),
            Form::Circle => Outline::Circle([n[0], n[1]], n[2].abs()),
        };
        Some(Shape { outline, colour: self.colour, filled: self.filled, width: self.width })
    }
}

#[derive(Clone, Copy, Debug)]
enum Facing {
    Sign(Number),
    Degrees(Number),
    Towards([Number; 2]),
}

#[derive(Clone, Debug)]
pub(super) struct FigurePart {
    number: usize,
    at: [Number; 2],
    /// `None` for a disc.
    poses: Option<Vec<(Pose, When)>>,
    size: Option<Number>,
    facing: Option<Facing>,
    pub(super) colour: Colour,
    name: Text,
    label: Text,
    /// For how many rows its path stays in view.
    pub(super) trail: usize,
    when: When,
}

impl FigurePart {
    pub(super) fn read(entry: Entry, number: usize, inputs: &mut Inputs) -> Result<Self> {
        const KEYS: [&str; 10] =
            ["name", "x", "y", "look", "size", "colour", "label", "trail", "poses", "when"];
        let section = entry.section()?.only(&[&KEYS[..], &FACINGS].concat())?;
        let facing = one_of(section, &FACINGS)?.map(|entry| match entry.key {
            "facing" => inputs.number(entry).map(Facing::Sign),
            "angle" => inputs.number(entry).map(Facing::Degrees),
            _ => pair(entry, inputs).map(Facing::Towards),
        });
        let poses = section.optional("poses", |entry| read_poses(entry, inputs))?;
        let person = section.optional("look", |entry| entry.choice(&[("person", true), ("disc", false)]))?;
        let y = section.optional("y", |entry| inputs.number(entry))?.unwrap_or(Number::Constant(0.0));
        Ok(Self {
            number,
            at: [inputs.number(section.require("x")?)?, y],
            poses: person.unwrap_or(poses.is_some()).then(|| poses.unwrap_or_default()),
            size: section.optional("size", |entry| inputs.number(entry))?,
            facing: facing.transpose()?,
            colour: colour(section, number % WHITE)?,
            name: text(section, "name", inputs)?,
            label: text(section, "label", inputs)?,
            trail: section.optional("trail", |entry| entry.whole(0, 600))?.unwrap_or(0),
            when: when(section, inputs)?,
        })
    }

    pub(super) fn place(&self, inputs: &BoundInputs, row: &Row) -> Option<Place> {
        inputs.holds(&self.when, row).then(|| point(self.at, inputs, row))?
    }

    pub(super) fn show(&self, inputs: &BoundInputs, row: &Row) -> Option<Figure> {
        let at = self.place(inputs, row)?;
        let pose = |poses: &[(Pose, When)]| {
            poses.iter().find(|(_, when)| inputs.holds(when, row)).map_or(Pose::Stand, |(pose, _)| *pose)
        };
        let direction = self.facing.and_then(|facing| match facing {
            Facing::Sign(sign) => Some([inputs.number(sign, row)?, 0.0]),
            Facing::Degrees(angle) => {
                inputs.number(angle, row).map(f32::to_radians).map(|a| [a.cos(), a.sin()])
            }
            Facing::Towards(place) => point(place, inputs, row).map(|[x, y]| [x - at[0], y - at[1]]),
        });
        Some(Figure {
            number: self.number,
            at,
            pose: self.poses.as_deref().map(pose),
            size: self.size.and_then(|size| inputs.number(size, row)).map(f32::abs),
            facing: direction
                .and_then(|[x, y]| x.hypot(y).is_normal().then(|| [x, y].map(|v| v / x.hypot(y)))),
            colour: self.colour,
            name: inputs.text(&self.name, row),
            label: inputs.text(&self.label, row),
            trail: Vec::new(),
        })
    }
}

fn read_poses(entry: Entry, inputs: &mut Inputs) -> Result<Vec<(Pose, When)>> {
    let section = entry.section()?.only(&POSES.map(|(name, _)| name))?;
    let known = |entry: Entry| POSES.iter().find(|(name, _)| *name == entry.key).map(|&(_, pose)| pose);
    section.entries().filter_map(|entry| known(entry).map(|pose| Ok((pose, inputs.when(entry)?)))).collect()
}

#[derive(Clone, Debug)]
pub(super) struct ArrowPart {
    ends: [[Number; 2]; 2],
    colour: Colour,
    when: When,
}

impl ArrowPart {
    pub(super) fn read(entry: Entry, inputs: &mut Inputs) -> Result<Self> {
        let section = entry.section()?.only(&["from", "to", "colour", "when"])?;
        let ends = [pair(section.require("from")?, inputs)?, pair(section.require("to")?, inputs)?];
        Ok(Self { ends, colour: colour(section, YELLOW)?, when: when(section, inputs)? })
    }

    pub(super) fn show(&self, inputs: &BoundInputs, row: &Row) -> Option<Arrow> {
        inputs.holds(&self.when, row).then_some(())?;
        let ends = [point(self.ends[0], inputs, row)?, point(self.ends[1], inputs, row)?];
        Some(Arrow { ends, colour: self.colour, strength: 1.0 })
    }
}

#[derive(Clone, Debug)]
pub(super) struct BarPart {
    name: Text,
    value: Number,
    range: [Number; 2],
    side: Side,
    colour: Colour,
    /// Whether a blind test shows it.
    pub(super) blind: bool,
    when: When,
}

impl BarPart {
    pub(super) fn read(entry: Entry, inputs: &mut Inputs) -> Result<Self> {
        let section =
            entry.section()?.only(&["name", "value", "min", "max", "side", "colour", "blind", "when"])?;
        let min = section.optional("min", |entry| inputs.number(entry))?.unwrap_or(Number::Constant(0.0));
        Ok(Self {
            name: text(section, "name", inputs)?,
            value: inputs.number(section.require("value")?)?,
            range: [min, inputs.number(section.require("max")?)?],
            side: section.optional("side", |entry| entry.choice(&SIDES))?.unwrap_or(Side::Left),
            colour: colour(section, GREEN)?,
            blind: section.optional("blind", Entry::boolean)?.unwrap_or(true),
            when: when(section, inputs)?,
        })
    }

    pub(super) fn show(&self, inputs: &BoundInputs, row: &Row) -> Option<Bar> {
        inputs.holds(&self.when, row).then_some(())?;
        let (value, [min, max]) = (inputs.number(self.value, row)?, point(self.range, inputs, row)?);
        let share = if max == min { 0.0 } else { ((value - min) / (max - min)).clamp(0.0, 1.0) };
        let name = inputs.text(&self.name, row);
        Some(Bar { name, value, share, side: self.side, colour: self.colour })
    }
}

#[derive(Clone, Debug)]
pub(super) struct LabelPart {
    text: Text,
    side: Side,
    at: Option<[Number; 2]>,
    colour: Colour,
    /// Whether a blind test shows it.
    pub(super) blind: bool,
    when: When,
}

impl LabelPart {
    pub(super) fn read(entry: Entry, inputs: &mut Inputs) -> Result<Self> {
        let section = entry.section()?.only(&["text", "side", "at", "colour", "blind", "when"])?;
        one_of(section, &["side", "at"])?;
        Ok(Self {
            text: inputs.text(section.require("text")?)?,
            side: section.optional("side", |entry| entry.choice(&SIDES))?.unwrap_or(Side::Centre),
            at: section.optional("at", |entry| pair(entry, inputs))?,
            colour: colour(section, WHITE)?,
            // Text can name the player, so it is shown only on request.
            blind: section.flag("blind")?,
            when: when(section, inputs)?,
        })
    }

    pub(super) fn show(&self, inputs: &BoundInputs, row: &Row) -> Option<Label> {
        inputs.holds(&self.when, row).then_some(())?;
        let at = match self.at {
            Some(at) => Some(point(at, inputs, row)?),
            None => None,
        };
        let text = inputs.text(&self.text, row);
        Some(Label { text, side: self.side, at, colour: self.colour })
    }
}
