//! Draws the hall, the ring and the two boxers.

use std::f32::consts::TAU;

use ac_samples::boxing::game::{Action, Animation, BODY_RADIUS, Bout, Point, RING_REACH, Side, Target};
use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use crate::colours::{self, CHALK, GOLD, HALL};

const REACH: f32 = RING_REACH as f32;
const APRON: f32 = REACH + 260.0;

/// Paints in the game's millimetres.
pub(crate) struct Camera<'a> {
    pub(crate) painter: &'a Painter,
    centre: Pos2,
    scale: f32,
}

pub(crate) fn vector(point: Point) -> Vec2 {
    vec2(point.x as f32, point.y as f32)
}

impl<'a> Camera<'a> {
    /// Fits the ring into `frame`.
    pub(crate) fn new(painter: &'a Painter, frame: Rect) -> Self {
        Self {
            painter,
            centre: frame.center(),
            scale: frame.size().min_elem().max(1.0) / (2.0 * APRON + 200.0),
        }
    }

    pub(crate) fn at(&self, place: Vec2) -> Pos2 {
        self.centre + place * self.scale
    }

    pub(crate) fn disc(&self, place: Vec2, radius: f32, colour: Color32) {
        self.painter.circle_filled(self.at(place), radius * self.scale, colour);
    }

    pub(crate) fn hoop(&self, place: Vec2, radius: f32, width: f32, colour: Color32) {
        self.painter.circle_stroke(self.at(place), radius * self.scale, (width * self.scale, colour));
    }

    /// A line with round ends.
    pub(crate) fn limb(&self, from: Vec2, to: Vec2, width: f32, colour: Color32) {
        self.painter.line_segment([self.at(from), self.at(to)], (width * self.scale, colour));
        self.disc(from, width / 2.0, colour);
        self.disc(to, width / 2.0, colour);
    }

    fn path(&self, places: impl Iterator<Item = Vec2>, width: f32, colour: Color32) {
        let points = places.map(|place| self.at(place)).collect();
        self.painter.add(Shape::line(points, Stroke::new(width * self.scale, colour)));
    }

    fn square(&self, reach: f32) -> Rect {
        Rect::from_center_size(self.centre, Vec2::splat(2.0 * reach * self.scale))
    }

    /// A pool of light that fades to nothing at `radius`.
    fn glow(&self, place: Vec2, radius: f32, colour: Color32) {
        const SPOKES: u32 = 48;
        let mut mesh = Mesh::default();
        mesh.colored_vertex(self.at(place), colour);
        for spoke in 0..SPOKES {
            let rim = place + Vec2::angled(TAU * spoke as f32 / SPOKES as f32) * radius;
            mesh.colored_vertex(self.at(rim), Color32::TRANSPARENT);
            mesh.add_triangle(0, spoke + 1, (spoke + 1) % SPOKES + 1);
        }
        self.painter.add(mesh);
    }
}

/// `excitement`, from 0 to 1, makes the crowd jump.
pub(crate) fn draw(camera: &Camera, bout: &Bout, excitement: f32) {
    crowd(camera, bout.clock as f32, excitement);
    canvas(camera);
    ropes(camera, bout);
    let mut sides = Side::BOTH;
    sides.sort_by_key(|side| bout.fighter(*side).health > 0);
    for side in sides {
        match bout.fighter(side).health {
            0 => fallen(camera, bout, side),
            _ => body(camera, bout, side),
        }
    }
    for side in sides.into_iter().filter(|side| bout.fighter(*side).health > 0) {
        gloves(camera, bout, side);
        signs(camera, bout, side);
    }
}

fn crowd(camera: &Camera, clock: f32, excitement: f32) {
    const SHIRTS: [[u8; 3]; 5] =
        [[70, 90, 140], [140, 70, 70], [90, 110, 90], [150, 130, 80], [110, 85, 130]];
    for (row, seat) in (0..8).flat_map(|row| (-8..=8).map(move |seat| (row, seat))) {
        for wing in [-1.0, 1.0] {
            let who = (row * 131 + i32::pow(seat + 9, 3) / 7 + wing as i32 * 29 + 29) as usize;
            let sway = (clock * 0.25 + who as f32).sin() * (6.0 + 45.0 * excitement);
            let across = wing * (APRON + 260.0 + row as f32 * 300.0 + sway);
            let place =
                vec2(across, seat as f32 * 400.0 + (row % 2 * 200 + (who % 7) as i32 * 9) as f32 - 120.0);
            let lit = |colour: Color32| HALL.lerp_to_gamma(colour, 0.5 / (1.0 + row as f32 * 0.7));
            let [red, green, blue] = SHIRTS[who % SHIRTS.len()];
            let shirt = lit(Color32::from_rgb(red, green, blue));
            camera.limb(place - vec2(0.0, 70.0), place + vec2(0.0, 70.0), 170.0, shirt);
            camera.disc(place - vec2(wing * 30.0, 0.0), 78.0, lit(Color32::from_rgb(190, 150, 120)));
        }
    }
}

fn canvas(camera: &Camera) {
    let painter = camera.painter;
    painter.rect_filled(camera.square(APRON + 50.0), 14.0, Color32::from_black_alpha(150));
    painter.rect_filled(camera.square(APRON), 10.0, Color32::from_rgb(27, 36, 56));
    painter.rect_filled(camera.square(REACH), 2.0, Color32::from_rgb(49, 66, 98));
    camera.glow(Vec2::ZERO, APRON, Color32::from_white_alpha(34));
    let paint = Color32::from_white_alpha(13);
    painter.rect_stroke(camera.square(REACH - 390.0), 4.0, (1.0, paint), StrokeKind::Middle);
    camera.hoop(Vec2::ZERO, 1050.0, 50.0, paint);
    camera.hoop(Vec2::ZERO, 950.0, 14.0, paint);
    let font = FontId::proportional((330.0 * camera.scale).round().clamp(8.0, 96.0));
    painter.text(camera.at(vec2(0.0, -190.0)), Align2::CENTER_CENTER, "ACTING", font.clone(), paint);
    painter.text(camera.at(vec2(0.0, 190.0)), Align2::CENTER_CENTER, "GRAPH", font, paint);
}

fn ropes(camera: &Camera, bout: &Bout) {
    let walls = [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)];
    let strands = [(120.0, colours::of_side(Side::Blue)), (65.0, CHALK), (10.0, colours::of_side(Side::Red))];
    for (outward, (gap, colour)) in walls.into_iter().flat_map(|wall| strands.map(|strand| (wall, strand))) {
        let point = |step: i32| {
            let place = outward * REACH + outward.rot90() * (REACH + gap) * step as f32 / 16.0;
            // A boxer's back pushes the ropes out.
            let bulge = Side::BOTH.map(|side| {
                let apart = (vector(bout.fighter(side).place) - place).length();
                (1.0 - apart / 750.0).max(0.0).powi(2) * 210.0
            });
            place + outward * (gap + bulge[0].max(bulge[1]))
        };
        camera.path((-16..=16).map(point), 26.0, HALL.lerp_to_gamma(colour, 0.85));
    }
    let posts = [colours::of_side(Side::Blue), CHALK, colours::of_side(Side::Red), CHALK];
    for (corner, colour) in
        [vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)].into_iter().zip(posts)
    {
        camera.disc(corner * (REACH + 70.0), 150.0, HALL);
        camera.disc(corner * (REACH + 70.0), 120.0, colour);
    }
}

/// Skin, then hair.
fn complexion(side: Side) -> [Color32; 2] {
    match side {
        Side::Blue => [Color32::from_rgb(226, 176, 138), Color32::from_rgb(84, 52, 30)],
        Side::Red => [Color32::from_rgb(166, 112, 76), Color32::from_rgb(28, 22, 22)],
    }
}

fn body(camera: &Camera, bout: &Bout, side: Side) {
    let fighter = bout.fighter(side);
    let pose = fighter.pose(bout.distance);
    let (place, chest, head) = (vector(fighter.place), vector(pose.chest), vector(pose.head));
    let ahead = vector(fighter.facing).normalized();
    let right = -ahead.rot90();
    let [skin, hair] = complexion(side);
    let flash = if fighter.animation() == Animation::Flinch { 0.35 } else { 0.0 };
    let vest = colours::of_side(side).lerp_to_gamma(HALL, 0.22).lerp_to_gamma(CHALK, flash);

    camera.glow(place + vec2(40.0, 70.0), BODY_RADIUS as f32 * 2.1, Color32::from_black_alpha(150));
    let stride =
        if fighter.animation() == Animation::Walk { (bout.clock as f32 * 0.4).sin() * 70.0 } else { 0.0 };
    for foot in
        [place + ahead * (110.0 + stride) - right * 120.0, place - ahead * (190.0 + stride) + right * 120.0]
    {
        camera.limb(foot, foot + ahead * 90.0, 95.0, Color32::from_gray(215));
    }
    // The shoulders turn with whichever glove is further out.
    let [left_glove, right_glove] = pose.gloves.map(vector);
    let twist = ((right_glove - left_glove).dot(ahead) / 5.0).clamp(-110.0, 110.0);
    let across = (right * 185.0 + ahead * twist).normalized() * 185.0;
    for (shoulder, glove, out) in [(chest - across, left_glove, -right), (chest + across, right_glove, right)]
    {
        let slack = (1.0 - (glove - shoulder).length() / 620.0).max(0.0);
        let elbow = (shoulder + glove) / 2.0 + out * 170.0 * slack;
        camera.limb(elbow, glove, 92.0, skin.lerp_to_gamma(HALL, 0.08));
        camera.limb(shoulder, elbow, 118.0, skin);
    }
    camera.limb(chest - across * 0.55, chest + across * 0.55, 275.0, vest);
    let size = if fighter.action == Action::Duck { 0.8 } else { 1.0 };
    camera.disc(head + vec2(10.0, 18.0), 122.0 * size, Color32::from_black_alpha(70));
    camera.disc(head + ahead * 108.0 * size, 26.0, skin);
    camera.disc(head, 112.0 * size, skin.lerp_to_gamma(CHALK, flash));
    camera.disc(head - ahead * 26.0, 100.0 * size, hair);
}

fn gloves(camera: &Camera, bout: &Bout, side: Side) {
    for glove in bout.fighter(side).pose(bout.distance).gloves.map(vector) {
        camera.disc(glove, 104.0, HALL.gamma_multiply(0.7));
        camera.disc(glove, 92.0, colours::of_side(side));
        camera.disc(glove - vec2(24.0, 28.0), 30.0, Color32::from_white_alpha(90));
    }
}

/// What a player must read at a glance: a punch on its way, a guard, a stagger, a chance to counter.
fn signs(camera: &Camera, bout: &Bout, side: Side) {
    let fighter = bout.fighter(side);
    let (pose, place) = (fighter.pose(bout.distance), vector(fighter.place));
    if let Some((punch, left)) = fighter.threat() {
        let glove = vector(pose.gloves[punch.hand as usize]);
        camera.hoop(glove, 112.0 + left as f32 * 9.0, 30.0, colours::of_target(punch.target));
    }
    let arc = |radius: f32, target: Target| {
        let angle = |step: i32| vector(fighter.facing).angle() + step as f32 * 0.11;
        camera.path(
            (-8..=8).map(|step| place + Vec2::angled(angle(step)) * radius),
            34.0,
            colours::of_target(target),
        );
    };
    match fighter.animation() {
        Animation::BlockHigh => arc(440.0, Target::Head),
        Animation::BlockLow => arc(410.0, Target::Body),
        Animation::Stagger => {
            for star in 0..4 {
                let angle = bout.clock as f32 * 0.16 + star as f32 * TAU / 4.0;
                camera.disc(vector(pose.head) + Vec2::angled(angle) * 200.0, 30.0, GOLD);
            }
        }
        _ => {}
    }
    if fighter.counter_window > 0 {
        camera.hoop(place, 350.0, 16.0, colours::GREEN);
    }
}

fn fallen(camera: &Camera, bout: &Bout, side: Side) {
    let fighter = bout.fighter(side);
    let [skin, hair] = complexion(side);
    let feet = vector(fighter.place);
    let limit = Vec2::splat(REACH - 150.0);
    let fits = |way: &Vec2| (feet + *way * 1150.0).clamp(-limit, limit) == feet + *way * 1150.0;
    let back = -vector(fighter.facing).normalized();
    let up = [back, back.rot90(), -back.rot90()].into_iter().find(fits).unwrap_or(-feet.normalized());
    let part = |along: f32, across: f32| feet + up * along + up.rot90() * across;
    camera.glow(part(550.0, 0.0), 850.0, Color32::from_black_alpha(130));
    for sign in [-1.0, 1.0] {
        camera.limb(part(430.0, sign * 70.0), part(0.0, sign * 190.0), 120.0, skin);
        camera.disc(part(-30.0, sign * 200.0), 72.0, Color32::from_gray(215));
        camera.limb(part(820.0, sign * 150.0), part(880.0 + sign * 130.0, sign * 500.0), 105.0, skin);
        camera.disc(part(880.0 + sign * 130.0, sign * 500.0), 92.0, colours::of_side(side));
    }
    camera.limb(part(480.0, 0.0), part(770.0, 0.0), 310.0, colours::of_side(side).lerp_to_gamma(HALL, 0.22));
    camera.disc(part(1050.0, 0.0), 114.0, hair);
    camera.disc(part(1020.0, 0.0), 102.0, skin);
}
