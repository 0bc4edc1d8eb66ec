//! Drawing on the stage with the mouse. Each gesture is one change.

use ac_core::stage::{Figure, Scene, ShapeKind, Sketch, Stage, StageChange, StageList, StageSettings};
use egui::{Color32, CursorIcon, Key, PointerButton, Pos2, Stroke};

use super::{Painted, TEXT, form::StageFields, shapes};

/// The pointer takes hold of a handle or a line from this many points away.
const GRIP: f32 = 7.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Move,
    Draw(ShapeKind),
    /// Takes tiles out.
    Erase,
}

#[derive(Default)]
pub(super) struct Pen {
    pub(super) tool: Tool,
    /// The figure whose outline is drawn. With none it is the arena.
    pub(super) figure: Option<usize>,
    /// The place of the shape in hand, in that list.
    pub(super) selected: Option<usize>,
    /// What a gesture has made so far.
    sketch: Option<Sketch>,
    /// The handle that is dragged, unless it is the whole shape.
    handle: Option<usize>,
}

impl Pen {
    pub(super) fn list(&self) -> StageList {
        self.figure.map_or(StageList::Shape, StageList::Outline)
    }

    /// Takes up a tool. What it draws next is a new shape.
    pub(super) fn take(&mut self, tool: Tool) {
        (self.tool, self.sketch) = (tool, None);
        self.selected.take_if(|_| matches!(tool, Tool::Draw(_)));
    }

    pub(super) fn fields<'a>(&self, settings: &'a StageSettings) -> Option<&'a StageFields> {
        settings.entries(self.list()).get(self.selected?)
    }

    pub(super) fn figure_in<'a>(&self, scene: &'a Scene) -> Option<&'a Figure> {
        scene.figures.iter().find(|figure| Some(figure.number) == self.figure)
    }

    /// Follows the pointer, and gives the change when a gesture ends.
    pub(super) fn follow(
        &mut self,
        on: &Painted,
        stage: &Stage,
        settings: &StageSettings,
    ) -> Option<StageChange> {
        let response = &on.response;
        let (pressed, escapes) =
            response.ctx.input(|it| (it.pointer.press_origin(), it.key_pressed(Key::Escape)));
        self.sketch.take_if(|_| escapes);
        if self.tool != Tool::Move {
            response.clone().on_hover_cursor(CursorIcon::Crosshair);
        }
        let is_held = response.clicked() || response.dragged_by(PointerButton::Primary);
        // A figure that this row does not show has no frame to draw in.
        let has_frame =
            self.figure.is_none() || self.tool == Tool::Move || self.figure_in(&on.scene).is_some();
        let mut is_done = response.drag_stopped() || response.clicked();
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_held && has_frame) {
            is_done &= self.go_on(on, settings, pressed.unwrap_or(pointer), pointer);
        }
        self.paint(on, settings);
        let sketch = self.sketch.take_if(|it| {
            is_done && (it.kind != ShapeKind::Polygon || response.clicked() || self.tool == Tool::Move)
        })?;
        self.finish(&sketch, stage, settings)
    }

    /// Carries a gesture on from where it began. Says whether letting go now would end it.
    fn go_on(&mut self, on: &Painted, settings: &StageSettings, start: Pos2, pointer: Pos2) -> bool {
        let begins = on.response.drag_started() || on.response.clicked();
        if begins && matches!(self.tool, Tool::Move | Tool::Erase) {
            self.take_hold(on, settings, start);
        }
        let [from, to] = [start, pointer].map(|place| self.own_place(on, place));
        let selected = self.fields(settings).and_then(Sketch::of);
        match self.tool {
            Tool::Move if on.response.dragged() => {
                self.sketch = selected;
                match (&mut self.sketch, self.handle) {
                    (Some(sketch), Some(handle)) => sketch.set_handle(handle, to),
                    (Some(sketch), None) => sketch.shift(from, to),
                    (None, _) => {}
                }
            }
            Tool::Draw(ShapeKind::Tiles) | Tool::Erase => {
                let (paints, tiles) =
                    (self.tool != Tool::Erase, selected.filter(|it| it.kind == ShapeKind::Tiles));
                self.selected.take_if(|_| tiles.is_none());
                self.sketch =
                    self.sketch.take().or(tiles).or(paints.then(|| Sketch::empty(ShapeKind::Tiles)));
                // A quick hand passes several tiles between two frames.
                let last = if begins { start } else { pointer - on.response.drag_delta() };
                let passed =
                    (0..=32_u8).map(|part| self.own_place(on, last.lerp(pointer, f32::from(part) / 32.0)));
                for place in Vec::from_iter(passed) {
                    self.sketch.iter_mut().for_each(|sketch| sketch.paint(place, paints));
                }
            }
            Tool::Draw(ShapeKind::Polygon) if on.response.clicked() => {
                let corners = self.sketch.as_ref().map_or(Vec::new(), Sketch::handles);
                if corners.len() > 2 && self.on_screen(on, corners[0]).distance(pointer) <= GRIP {
                    return true;
                }
                self.sketch.get_or_insert(Sketch::empty(ShapeKind::Polygon)).set_handle(corners.len(), to);
                return false;
            }
            Tool::Draw(kind) if kind != ShapeKind::Polygon && on.response.dragged() => {
                self.sketch = Some(Sketch::dragged(kind, from, to));
            }
            _ => {}
        }
        true
    }

    /// Takes a handle of the shape in hand, or else the topmost shape there.
    fn take_hold(&mut self, on: &Painted, settings: &StageSettings, at: Pos2) {
        let handles =
            self.fields(settings).and_then(Sketch::of).map_or(Vec::new(), |sketch| sketch.handles());
        self.handle = handles.iter().position(|&handle| self.on_screen(on, handle).distance(at) <= GRIP);
        if self.handle.is_some() {
            return;
        }
        let arena = on.scene.shapes.iter().map(|shape| (None, shape));
        let outlines =
            on.scene.figures.iter().flat_map(|it| it.outline.iter().map(|shape| (Some(it.number), shape)));
        let (place, slack) = (on.camera.world(at), GRIP / on.camera.length(1.0));
        let found = arena.chain(outlines).rfind(|(_, shape)| shape.outline.covers(place, slack));
        self.selected = found.map(|(_, shape)| shape.number);
        self.figure = found.map_or(self.figure, |(figure, _)| figure);
    }

    fn finish(&mut self, sketch: &Sketch, stage: &Stage, settings: &StageSettings) -> Option<StageChange> {
        let (list, fields) = (self.list(), stage.fields_of(sketch));
        let changes_one = matches!(self.tool, Tool::Move | Tool::Erase | Tool::Draw(ShapeKind::Tiles));
        match (self.selected.filter(|_| changes_one), sketch.outline()) {
            (Some(place), Some(_)) => Some(StageChange::Set(list, place, fields)),
            (Some(place), None) => self.selected.take().map(|_| StageChange::Remove(list, place)),
            (None, Some(_)) => {
                self.selected = Some(settings.entries(list).len());
                Some(StageChange::Add(list, fields))
            }
            (None, None) => None,
        }
    }

    fn own_place(&self, on: &Painted, at: Pos2) -> [f32; 2] {
        let place = on.camera.world(at);
        self.figure_in(&on.scene).map_or(place, |figure| figure.to_own(place))
    }

    fn in_world(&self, on: &Painted, place: [f32; 2]) -> [f32; 2] {
        self.figure_in(&on.scene).map_or(place, |figure| figure.to_world(place))
    }

    fn on_screen(&self, on: &Painted, place: [f32; 2]) -> Pos2 {
        on.camera.place(self.in_world(on, place))
    }

    /// Marks what is being drawn, or else the shape in hand, and the point about which an outline turns.
    fn paint(&self, on: &Painted, settings: &StageSettings) {
        if self.figure_in(&on.scene).is_some() {
            on.painter.circle(self.on_screen(on, [0.0; 2]), 3.0, Color32::BLACK, (1.5, TEXT));
        } else if self.figure.is_some() {
            return;
        }
        let Some(sketch) = self.sketch.clone().or_else(|| Sketch::of(self.fields(settings)?)) else { return };
        if let Some(outline) =
            sketch.outline().map(|outline| outline.mapped(|place| self.in_world(on, place)))
        {
            let fill = TEXT.gamma_multiply(if self.sketch.is_some() { 0.2 } else { 0.0 });
            shapes::paint_outline(&on.painter, &on.camera, &outline, fill, Stroke::new(1.5, TEXT));
        }
        for handle in sketch.handles() {
            on.painter.circle(self.on_screen(on, handle), 4.0, TEXT, (1.0, Color32::BLACK));
        }
    }
}
