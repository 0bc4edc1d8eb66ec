//! The entries of a `[stage]` table: how each is read, and what it shows of a row.

use super::inputs::{BoundInputs, Inputs, Number, Text, When};
use super::scene::{Arrow, Bar, Colour, Figure, Label, Place, Pose, Shape, Side};
use super::shapes::ShapePart;
use super::sprite::Sprites;
use crate::base::error::Result;
use crate::base::row::Row;
use crate::base::{compass, words};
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
pub(super) const GREY: usize = 10;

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
pub(super) const FACINGS: [&str; 4] = ["facing", "angle", "towards", "heading"];
/// What a column says when nothing is held.
const NOTHING: [&str; 7] = ["nothing", "none", "empty", "null", "false", "0", "–"];

const SIDES: [(&str, Side); 4] =
    [("left", Side::Left), ("right", Side::Right), ("centre", Side::Centre), ("center", Side::Centre)];

fn opaque(rgb: u32) -> Colour {
    (rgb << 8 | 0xff).to_be_bytes()
}

impl super::Stage {
    /// The colours that have names.
    pub fn colours() -> impl Iterator<Item = (&'static str, Colour)> {
        COLOURS.into_iter().map(|(name, rgb)| (name, opaque(rgb)))
    }
}

pub(super) fn read_colour(entry: Entry) -> Result<Colour> {
    let Some(digits) = entry.text()?.strip_prefix('#') else { return entry.choice(&COLOURS).map(opaque) };
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => Ok(opaque(rgb)),
        (8, Ok(rgba)) => Ok(rgba.to_be_bytes()),
        _ => Err(entry.error(format!("`#{}` is not a colour such as #4080ff", words::excerpt(digits)))),
    }
}

pub(super) fn colour(section: Section, default: usize) -> Result<Colour> {
    Ok(section.optional("colour", read_colour)?.unwrap_or(opaque(COLOURS[default].1)))
}

pub(super) fn when(section: Section, inputs: &mut Inputs) -> Result<When> {
    Ok(section.optional("when", |entry| inputs.when(entry))?.unwrap_or_default())
}

pub(super) fn text(section: Section, key: &str, inputs: &mut Inputs) -> Result<Text> {
    Ok(section.optional(key, |entry| inputs.text(entry))?.unwrap_or_default())
}

/// The name of what is held, or an empty text.
pub(super) fn thing(text: String) -> String {
    if NOTHING.iter().any(|word| word.eq_ignore_ascii_case(text.trim())) { String::new() } else { text }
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
pub(super) fn one_of<'a>(section: Section<'a>, keys: &[&str]) -> Result<Option<Entry<'a>>> {
    let mut given = keys.iter().filter_map(|key| section.get(key));
    match (given.next(), given.next()) {
        (Some(first), Some(second)) => {
            Err(second.error(format!("give either `{}` or `{}`, not both", first.key, second.key)))
        }
        (first, _) => Ok(first),
    }
}

#[derive(Clone, Debug)]
enum Facing {
    Sign(Number),
    Word(Text),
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
    holds: Text,
    outline: Vec<ShapePart>,
    /// For how many rows its path stays in view.
    pub(super) trail: usize,
    when: When,
}

impl FigurePart {
    pub(super) fn read(entry: Entry, number: usize, inputs: &mut Inputs, sprites: &Sprites) -> Result<Self> {
        const KEYS: [&str; 12] = [
            "name", "x", "y", "look", "size", "colour", "label", "holds", "outline", "trail", "poses", "when",
        ];
        let section = entry.section()?.only(&[&KEYS[..], &FACINGS].concat())?;
        let facing = one_of(section, &FACINGS)?.map(|entry| match entry.key {
            "facing" => inputs.number(entry).map(Facing::Sign),
            "angle" => inputs.number(entry).map(Facing::Degrees),
            "heading" => inputs.text(entry).map(Facing::Word),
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
            holds: text(section, "holds", inputs)?,
            outline: ShapePart::read_all(section.each("outline", Ok)?, inputs, sprites)?,
            trail: section.optional("trail", |entry| entry.whole(0, 600))?.unwrap_or(0),
            when: when(section, inputs)?,
        })
    }

    pub(super) fn place(&self, inputs: &BoundInputs, row: &Row) -> Option<Place> {
        inputs.holds(&self.when, row).then(|| point(self.at, inputs, row))?
    }

    /// `up` is the sign of the world's y that is up on the screen.
    pub(super) fn show(&self, inputs: &BoundInputs, row: &Row, up: f32) -> Option<Figure> {
        let at = self.place(inputs, row)?;
        let pose = |poses: &[(Pose, When)]| {
            poses.iter().find(|(_, when)| inputs.holds(when, row)).map_or(Pose::Stand, |(pose, _)| *pose)
        };
        let direction = self.facing.as_ref().and_then(|facing| match facing {
            Facing::Sign(sign) => Some([inputs.number(*sign, row)?, 0.0]),
            Facing::Word(word) => {
                compass::way_of(&inputs.text(word, row)).map(|[x, y]| [f32::from(x), up * f32::from(y)])
            }
            Facing::Degrees(angle) => {
                inputs.number(*angle, row).map(f32::to_radians).map(|a| [a.cos(), a.sin()])
            }
            Facing::Towards(place) => point(*place, inputs, row).map(|[x, y]| [x - at[0], y - at[1]]),
        });
        let facing =
            direction.and_then(|[x, y]| x.hypot(y).is_normal().then(|| [x, y].map(|v| v / x.hypot(y))));
        let [x, y] = facing.unwrap_or([1.0, 0.0]);
        // One that only faces left or right is mirrored, and never upside down.
        let is_mirrored = matches!(self.facing, Some(Facing::Sign(_)));
        let mut figure = Figure {
            number: self.number,
            at,
            pose: self.poses.as_deref().map(pose),
            size: self.size.and_then(|size| inputs.number(size, row)).map(f32::abs),
            facing,
            colour: self.colour,
            name: inputs.text(&self.name, row),
            label: inputs.text(&self.label, row),
            trail: Vec::new(),
            holds: thing(inputs.text(&self.holds, row)),
            outline: Vec::new(),
            frame: [[x, y], if is_mirrored { [0.0, 1.0] } else { [-y, x] }],
        };
        let own = self.outline.iter().filter_map(|part| part.show(inputs, row));
        let placed =
            own.map(|shape| Shape { outline: shape.outline.mapped(|it| figure.to_world(it)), ..shape });
        figure.outline = placed.collect();
        Some(figure)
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
