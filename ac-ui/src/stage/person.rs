//! A person seen from the side, as a jointed figure.

use ac_core::stage::Pose;
use egui::{Color32, Painter, Pos2, vec2};

/// In hundredths of the figure's height, from between its feet: forwards, then up.
type Joint = [i8; 2];

/// Head, neck and hip; then elbow and hand of the front arm and the back arm; then knees and feet likewise.
fn joints(pose: Pose) -> [Joint; 11] {
    #[rustfmt::skip]
    let joints = match pose {
        Pose::Walk =>      [[10, 88], [7, 74], [0, 44],     [16, 58], [28, 64], [-10, 60], [-8, 46],    [16, 26], [14, 3], [-8, 24], [-26, 10]],
        Pose::Jump =>      [[4, 90], [2, 76], [-2, 46],     [16, 70], [27, 80], [-14, 68], [-24, 58],   [16, 38], [8, 17], [0, 25], [-16, 12]],
        Pose::Crouch =>    [[14, 60], [8, 48], [-8, 24],    [16, 34], [28, 40], [2, 34], [14, 30],      [16, 22], [12, 3], [2, 12], [-16, 3]],
        Pose::WindUp =>    [[-4, 88], [-4, 74], [-2, 44],   [10, 62], [20, 72], [-24, 66], [-16, 80],   [12, 25], [16, 3], [-10, 24], [-18, 3]],
        Pose::Strike =>    [[16, 86], [12, 73], [0, 44],    [34, 72], [58, 72], [6, 56], [18, 66],      [18, 26], [20, 3], [-10, 24], [-24, 3]],
        Pose::StrikeLow => [[16, 70], [10, 57], [-4, 32],   [30, 44], [52, 30], [2, 42], [14, 48],      [18, 24], [20, 3], [-12, 16], [-28, 3]],
        Pose::StrikeUp =>  [[0, 88], [3, 75], [0, 45],      [18, 92], [22, 114], [-8, 60], [4, 56],     [10, 25], [12, 3], [-6, 24], [-16, 3]],
        Pose::Guard =>     [[2, 83], [0, 70], [-3, 42],     [17, 62], [19, 84], [11, 58], [15, 76],     [11, 24], [12, 3], [-6, 22], [-16, 3]],
        Pose::GuardLow =>  [[8, 78], [3, 66], [-5, 40],     [8, 48], [22, 54], [4, 46], [18, 46],       [12, 23], [12, 3], [-6, 21], [-16, 3]],
        Pose::LeanBack =>  [[-22, 84], [-16, 72], [-2, 44], [-2, 62], [6, 76], [-12, 56], [-2, 68],     [10, 25], [16, 3], [-12, 24], [-16, 3]],
        Pose::Hurt =>      [[-24, 82], [-14, 71], [2, 45],  [4, 74], [18, 86], [-28, 60], [-38, 68],    [16, 28], [20, 7], [0, 23], [-12, 3]],
        Pose::Down =>      [[-46, 11], [-32, 7], [-2, 6],   [-22, 16], [-10, 18], [-26, 4], [-14, 3],   [18, 18], [36, 4], [20, 5], [42, 3]],
        _ =>               [[3, 89], [1, 75], [0, 45],      [10, 58], [21, 68], [-6, 58], [8, 62],      [9, 25], [11, 3], [-5, 24], [-12, 3]],
    };
    joints
}

/// Paints a person `height` points tall who stands at `feet`. `forwards` is 1 for right and -1 for left.
pub(super) fn paint(painter: &Painter, feet: Pos2, height: f32, forwards: f32, pose: Pose, colour: Color32) {
    let place = |[x, y]: Joint| feet + vec2(f32::from(x) * forwards, -f32::from(y)) * height / 100.0;
    let [head, neck, hip, elbow, hand, far_elbow, far_hand, knee, foot, far_knee, far_foot] =
        joints(pose).map(place);
    let limb = |points: &[Pos2], width: f32, colour: Color32| {
        for pair in points.windows(2) {
            painter.line_segment([pair[0], pair[1]], (width * height, colour));
        }
        for &joint in points {
            painter.circle_filled(joint, width * height / 2.0, colour);
        }
    };
    let shaded = colour.lerp_to_gamma(Color32::BLACK, 0.3);
    let lit = colour.lerp_to_gamma(Color32::WHITE, 0.3);
    limb(&[neck, far_elbow, far_hand], 0.075, shaded);
    limb(&[hip, far_knee, far_foot], 0.09, shaded);
    limb(&[hip, knee, foot], 0.09, colour);
    limb(&[neck, hip], 0.15, colour);
    painter.circle_filled(head, 0.115 * height, lit);
    painter.circle_filled(head + vec2(0.055 * forwards, -0.015) * height, 0.022 * height, Color32::BLACK);
    limb(&[neck, elbow, hand], 0.075, lit);
    painter.circle_filled(hand, 0.06 * height, lit);
}
