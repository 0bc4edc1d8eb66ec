//! Sparks, shouts and shaking: what makes a punch felt.

use ac_samples::boxing::game::{Blow, Bout, Event, FULL, Landing, Side};
use egui::{Align2, Color32, FontId, Vec2};

use crate::{
    arena::{Camera, vector},
    colours::{self, CHALK, DIM, GOLD, GREEN},
};

const SPARK_FRAMES: f32 = 12.0;
const SHOUT_FRAMES: f32 = 42.0;

struct Spark {
    place: Vec2,
    size: f32,
    colour: Color32,
    age: f32,
}

struct Shout {
    about: Side,
    place: Vec2,
    /// Up or down the screen, away from the other boxer, whose gloves the player must be able to read.
    drift: Vec2,
    text: String,
    colour: Color32,
    age: f32,
}

pub(crate) struct Effects {
    sparks: Vec<Spark>,
    shouts: Vec<Shout>,
    /// From 0 to 1.
    pub(crate) shock: f32,
    /// Each boxer's health a moment ago, so that the bar shows what a punch took.
    pub(crate) lagging_health: [f32; 2],
}

impl Default for Effects {
    fn default() -> Self {
        Self { sparks: Vec::new(), shouts: Vec::new(), shock: 0.0, lagging_health: [FULL as f32; 2] }
    }
}

impl Effects {
    /// The picture at rest, after a bout.
    pub(crate) fn settled(bout: &Bout) -> Self {
        Self { lagging_health: Side::BOTH.map(|side| bout.fighter(side).health as f32), ..Self::default() }
    }

    /// Call after every frame played.
    pub(crate) fn follow(&mut self, bout: &Bout) {
        self.sparks.retain_mut(|spark| older(&mut spark.age) < SPARK_FRAMES);
        self.shouts.retain_mut(|shout| older(&mut shout.age) < SHOUT_FRAMES);
        self.shock = (self.shock - 0.04).max(0.0);
        for (lagging, side) in self.lagging_health.iter_mut().zip(Side::BOTH) {
            *lagging = (*lagging - 1.0).max(bout.fighter(side).health as f32);
        }
        for event in &bout.events {
            self.add(bout, *event);
        }
    }

    fn add(&mut self, bout: &Bout, event: Event) {
        let (about, text, colour) = match event {
            Event::Punch { landing: Landing::Missed, .. } => return,
            Event::Punch { by, punch, landing, damage } => {
                let place = vector(bout.fighter(by).pose(bout.distance).gloves[punch.hand as usize]);
                let colour = if landing == Landing::Hit { colours::of_target(punch.target) } else { DIM };
                if landing != Landing::Dodged {
                    self.sparks.push(Spark { place, size: 220.0 + damage as f32 * 5.0, colour, age: 0.0 });
                }
                self.shock = (self.shock + damage as f32 / 80.0).min(1.0);
                match (landing, punch.blow) {
                    (Landing::Hit, Blow::Counter) => (by.other(), format!("COUNTER {damage}"), GREEN),
                    (Landing::Hit, Blow::Haymaker) => (by.other(), format!("HAYMAKER {damage}"), GOLD),
                    (Landing::Hit, _) => (by.other(), damage.to_string(), CHALK),
                    (Landing::Parried, _) => (by.other(), "PARRY".into(), GREEN),
                    (Landing::Dodged, _) => (by.other(), "dodge".into(), DIM),
                    _ => (by.other(), "block".into(), DIM),
                }
            }
            Event::Stagger(side) => (side, "STAGGERED".into(), GOLD),
            Event::Ropes(side) => (side, "ropes!".into(), CHALK),
            Event::Clinch(side) => (side, "clinch".into(), CHALK),
        };
        // Two in quick succession would be printed over each other.
        self.shouts.retain(|shout| shout.about != about || shout.age > 16.0);
        let [place, other] = [about, about.other()].map(|side| vector(bout.fighter(side).place));
        let drift = if other.y < place.y - 150.0 { Vec2::DOWN } else { Vec2::UP };
        self.shouts.push(Shout { about, place, drift, text, colour, age: 0.0 });
    }

    /// How far the picture is thrown, in points.
    pub(crate) fn shake(&self) -> Vec2 {
        Vec2::angled(self.shock * 60.0) * self.shock * self.shock * 8.0
    }

    pub(crate) fn draw(&self, camera: &Camera) {
        for spark in &self.sparks {
            let done = spark.age / SPARK_FRAMES;
            let colour = spark.colour.gamma_multiply(1.0 - done * done);
            for ray in 0..8 {
                let way = Vec2::angled(ray as f32 * 0.785 + spark.place.x) * spark.size;
                camera.limb(
                    spark.place + way * (0.3 + 0.7 * done),
                    spark.place + way * (0.6 + 0.5 * done),
                    24.0,
                    colour,
                );
            }
        }
        for shout in &self.shouts {
            let place = camera.at(shout.place + shout.drift * (480.0 + shout.age * 11.0));
            let fade = (3.0 * (1.0 - shout.age / SHOUT_FRAMES)).min(1.0);
            for (offset, colour) in [(1.5, Color32::BLACK), (0.0, shout.colour)] {
                let (place, font) = (place + Vec2::splat(offset), FontId::proportional(19.0));
                camera.painter.text(
                    place,
                    Align2::CENTER_CENTER,
                    &shout.text,
                    font,
                    colour.gamma_multiply(fade),
                );
            }
        }
    }
}

fn older(age: &mut f32) -> f32 {
    *age += 1.0;
    *age
}
