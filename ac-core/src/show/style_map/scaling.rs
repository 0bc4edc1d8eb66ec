//! Multidimensional scaling: points in a plane whose distances are close to given ones.

use crate::show::picture::Point;

const ROUNDS: usize = 200;

/// Classical scaling, refined by stress majorization. Equal input gives equal points.
pub(super) fn embed(distances: &[Vec<f32>]) -> Vec<Point> {
    let mut points = classical(distances);
    for _ in 0..ROUNDS {
        let pull = |(&point, wanted): (&Point, &Vec<f32>)| {
            let others = points.iter().zip(wanted).filter(|&(&other, _)| other != point);
            let sum =
                others.fold(Point::default(), |sum, (&other, &wanted)| sum + (point - other).unit() * wanted);
            sum * (points.len() as f32).recip()
        };
        points = points.iter().zip(distances).map(pull).collect();
    }
    points
}

/// How far the points' distances are from those wanted, as a share of their size.
pub(super) fn stress(points: &[Point], distances: &[Vec<f32>]) -> f32 {
    let (mut error, mut size) = (0.0, 0.0);
    for (&point, row) in points.iter().zip(distances) {
        for (&other, wanted) in points.iter().zip(row) {
            error += ((point - other).length() - wanted).powi(2);
            size += wanted.powi(2);
        }
    }
    (error / size.max(f32::MIN_POSITIVE)).sqrt()
}

/// The two main axes of the centred squared distances, by power iteration.
fn classical(distances: &[Vec<f32>]) -> Vec<Point> {
    let count = distances.len();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let mut axes = vec![vec![(count as f32).sqrt().recip(); count]];
    let mut spreads = [0.0_f32; 2];
    for spread in &mut spreads {
        let mut axis: Vec<f32> =
            (0..count).map(|at| ((at + 1) as f32 * axes.len() as f32 * 2.4).sin()).collect();
        for round in 0..=ROUNDS {
            if round > 0 {
                let row = |row: &Vec<f32>| row.iter().zip(&axis).map(|(d, x)| -0.5 * d * d * x).sum::<f32>();
                axis = distances.iter().map(row).collect();
            }
            // Taking out the first, constant axis is what centres the points.
            for known in &axes {
                let along = dot(&axis, known);
                axis.iter_mut().zip(known).for_each(|(x, known)| *x -= along * known);
            }
            *spread = dot(&axis, &axis).sqrt();
            axis.iter_mut().for_each(|x| *x /= spread.max(1e-12));
        }
        axes.push(axis);
    }
    (0..count)
        .map(|at| Point::new(axes[1][at] * spreads[0].sqrt(), axes[2][at] * spreads[1].sqrt()))
        .collect()
}
