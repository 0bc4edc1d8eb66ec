//! The stage as a map: its arena, with how often something happens at each place.

use ac_core::{
    Row,
    import::Table,
    stage::{Density, Scene},
};
use egui::{Color32, Mesh, Sense, Ui, Vec2, WidgetInfo, WidgetType};

use super::{BACKGROUND, Camera, StageView, colour, ground, paint_shape};

const WARM: Color32 = Color32::from_rgb(0xf2, 0x6b, 0x3a);
const HOT: Color32 = Color32::from_rgb(0xff, 0xf1, 0xa8);

impl StageView {
    /// The part of the world that it shows: left and right, then bottom and top.
    pub fn edges(&self) -> [[f32; 2]; 2] {
        self.edges
    }

    /// Paints a map of this size. `density` was counted within [`Self::edges`], and a share of `hottest` is brightest.
    pub fn show_map(
        &self,
        ui: &mut Ui,
        size: Vec2,
        table: &Table,
        density: &Density,
        hottest: f32,
        name: &str,
    ) {
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Map: {name}")));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 6.0, self.stage.stage().background.map_or(BACKGROUND, colour));
        let camera = Camera::new(self.edges, rect.shrink(4.0), &Scene::default());
        let mut row = Row::new(table.columns());
        table.fill(0, &mut row);
        for shape in &self.stage.scene(&row).shapes {
            paint_shape(&painter, &camera, shape);
        }
        if self.stage.stage().axes {
            ground::paint_axes(&painter, &camera);
        }
        painter.add(self.heat(&camera, density, hottest));
    }

    fn heat(&self, camera: &Camera, density: &Density, hottest: f32) -> Mesh {
        let mut mesh = Mesh::default();
        for (point, share) in density.shares().iter().enumerate() {
            let steps = [point % Density::GRID, point / Density::GRID];
            let place = [0, 1].map(|axis| {
                let [from, to] = self.edges[axis];
                from + (to - from) * steps[axis] as f32 / (Density::GRID - 1) as f32
            });
            // Taking the root keeps small values visible beside large ones.
            let heat = (share / hottest.max(f32::MIN_POSITIVE)).min(1.0).sqrt();
            mesh.colored_vertex(
                camera.place(place),
                WARM.lerp_to_gamma(HOT, heat * heat).gamma_multiply(heat),
            );
            if steps[0] > 0 && steps[1] > 0 {
                let (here, below) = (point as u32, (point - Density::GRID) as u32);
                mesh.add_triangle(here, here - 1, below);
                mesh.add_triangle(here - 1, below - 1, below);
            }
        }
        mesh
    }
}
