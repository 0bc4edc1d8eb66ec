use std::collections::HashSet;

use ac_core::{Edit, picture::Item};
use ac_ui::canvas::{Mark, Neighbourhood};
use egui::{Key, Modifiers, pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};

use crate::support::{Folder, PROFILE, alice, learn};

#[test]
fn opens_the_sample_on_a_small_connected_picture_and_then_rests() {
    let folder = Folder::new();
    let mut window = folder.start(None);
    assert_eq!(window.viewer().title(), "Boxing sample - ac-viewer");
    let picture = &window.viewer().canvas().scene().picture;
    assert!((8..=40).contains(&picture.nodes.len()), "{}", picture.nodes.len());
    let mut reached = HashSet::from([0]);
    for _ in &picture.nodes {
        for edge in &picture.edges {
            if reached.contains(&edge.from) || reached.contains(&edge.to) {
                reached.extend([edge.from, edge.to]);
            }
        }
    }
    assert_eq!(reached.len(), picture.nodes.len());
    assert!(window.says(&format!("of {}", ac_core::words::count(window.knowledge().len(), "step"))));
    window.0.run();
    assert!(!window.0.ctx.has_requested_repaint());
}

#[test]
fn a_click_inspects_and_the_selection_survives_a_change_of_level() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click_node("jab");
    assert!(
        window.says("jab: 3 steps") && window.says("Odds in its situation: 50%") && window.says("alice.csv")
    );
    let selected = window.viewer().selected().to_vec();
    window.click("Level");
    window.click("0: all attributes");
    assert_eq!(window.viewer().selected(), selected);
    assert_eq!(window.marked(Mark::Selected), ["jab"]);
    assert!(window.says("Odds in its situation: 75%"));
}

#[test]
fn each_arrow_of_a_loop_can_be_clicked() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.ctrl(Key::A);
    window.press(Modifiers::NONE, Key::Escape);
    let (canvas, scene) = (window.viewer().canvas(), window.viewer().canvas().scene());
    let zoom = canvas.screen_rect(0).unwrap().width() / scene.rect(0).width();
    let arrows: Vec<_> = (scene.picture.edges.iter().zip(&scene.layout.curves))
        .map(|(edge, curve)| {
            let offset = pos2(curve.label_at.x, curve.label_at.y) - scene.rect(0).center();
            (canvas.screen_rect(0).unwrap().center() + offset * zoom, edge.count)
        })
        .collect();
    assert!(
        scene.picture.edges.iter().any(|a| scene
            .picture
            .edges
            .iter()
            .any(|b| (a.from, a.to) == (b.to, b.from)))
    );
    for (edge, (place, steps)) in arrows.into_iter().enumerate() {
        window.drag(Modifiers::NONE, &[place]);
        assert_eq!(window.viewer().canvas().scene().edge_marks[edge], Mark::Selected, "edge {edge}");
        assert_eq!(window.viewer().selected().len(), steps);
    }
}

#[test]
fn a_box_selects_and_a_coarse_node_opens() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    let hook = window.on_screen("hook");
    window.drag(Modifiers::SHIFT, &[hook - vec2(15.0, 15.0), hook, hook + vec2(15.0, 15.0)]);
    assert_eq!(window.marked(Mark::Selected), ["hook"]);

    window.click_node("distance: close");
    window.click("Finer");
    let nodes = &window.viewer().canvas().scene().picture.nodes;
    let situations = nodes.iter().filter(|node| matches!(node.item, Item::Situation(_)));
    let labels: Vec<_> = situations.map(|node| node.label.join(", ")).collect();
    assert_eq!(labels, ["distance: close, pose: stand", "distance: close, pose: lean"]);
    window.click("⬅ Back");
    assert!(window.nodes().iter().any(|(name, _)| name == "walk"));
}

#[test]
fn search_completes_and_explains_a_typo() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.ctrl(Key::F);
    window.write("dis");
    window.press(Modifiers::NONE, Key::Tab);
    window.click("far");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.viewer().selected().len(), 4);
    window.search("action = jabb");
    assert!(window.says("did you mean `jab`?"));
    window.search("hook");
    assert_eq!(window.actions(), ["hook"]);
}

#[test]
fn hiding_sequences_and_the_table() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    assert!(window.nodes().iter().any(|(name, _)| name == "idle"));
    window.click("Hide actions");
    assert!(window.nodes().iter().all(|(name, _)| name != "idle"));

    window.click("Sequences");
    window.click_containing("walk › jab › hook");
    assert_eq!(window.marked(Mark::Lit), ["distance: close", "distance: far", "hook", "jab", "walk"]);

    window.click("Table");
    let top =
        |window: &crate::support::Window, name| window.0.get_all_by_label(name).last().unwrap().rect().top();
    assert!(top(&window, "walk") < top(&window, "hook"));
    let mut headers: Vec<_> = window.0.get_all_by_label("Action").collect();
    headers.sort_by(|a, b| a.rect().left().total_cmp(&b.rect().left()));
    headers[1].click();
    window.settle();
    assert!(top(&window, "hook") < top(&window, "walk"));
    window.click("taunt");
    assert!(window.says("taunt: 1 step"));
}

#[test]
fn nodes_stay_put_across_edits_and_pins_across_runs() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    let start = window.on_screen("hook");
    window.drag(Modifiers::NONE, &[start, start + vec2(20.0, 5.0), start + vec2(90.0, 10.0)]);
    assert!(window.on_screen("hook").distance(start + vec2(90.0, 10.0)) < 1.0);
    let before = window.nodes();
    window.remove("action = jab");
    assert_eq!(window.nodes().len(), before.len() - 1);
    assert!(window.nodes().iter().all(|node| before.contains(node)));
    window.ctrl(Key::Z);
    assert!(before.iter().all(|node| window.nodes().contains(node)));
    drop(window);
    let pinned = before.into_iter().find(|(name, _)| name == "hook").unwrap();
    assert!(folder.open("alice.ac").nodes().contains(&pinned));
}

#[test]
fn exports_what_is_shown_with_names_as_text() {
    let folder = Folder::new();
    learn(PROFILE, "eve", "far stand <b>&\"x\", close stand 攻撃, far stand jab")
        .save(folder.path("odd.ac"))
        .unwrap();
    let mut window = folder.open("odd.ac");
    for name in ["view.png", "view.svg", "view.dot"] {
        window.ctrl(Key::E);
        window.give_path(&folder.path(name));
    }
    let read = |name| std::fs::read(folder.path(name)).unwrap();
    let image = resvg::tiny_skia::Pixmap::decode_png(&read("view.png")).unwrap();
    let punch = image
        .pixels()
        .iter()
        .filter(|pixel| (pixel.red(), pixel.green(), pixel.blue()) == (0xd5, 0x5e, 0))
        .count();
    assert!(punch > 100, "the jab's triangle has its tag's colour");
    assert!(String::from_utf8(read("view.svg")).unwrap().contains("&lt;b&gt;&amp;"));
    assert!(String::from_utf8(read("view.dot")).unwrap().contains("攻撃"));
}

#[test]
fn knowledge_without_steps_opens() {
    let folder = Folder::new();
    let empty = alice().apply(&Edit::Remove("row >= 0".into())).unwrap().knowledge;
    empty.save(folder.path("empty.ac")).unwrap();
    let mut window = folder.open("empty.ac");
    for page in
        ["Sequences", "Prune", "Rarely seen", "Trainers", "History", "Table", "Whole level", "Layered"]
    {
        window.click(page);
    }
    assert!(window.nodes().is_empty() && window.says("Showing"));
}

#[test]
fn the_neighbourhood_lights_the_chain_and_selects_the_choice() {
    let knowledge = alice();
    let steps: Vec<_> = knowledge.steps().map(|step| step.id).collect();
    let show =
        |ui: &mut egui::Ui, widget: &mut Neighbourhood| _ = widget.show(ui, Some(0), steps[1], &steps[..1]);
    let mut harness = Harness::new_ui_state(show, Neighbourhood::new(&knowledge));
    while harness.state().scene().looks.is_empty() {
        harness.step();
    }
    let scene = harness.state().scene();
    let find = |name| scene.picture.nodes.iter().position(|node| node.label[0] == name).unwrap();
    assert_eq!(
        ["walk", "jab", "taunt"].map(|name| scene.looks[find(name)].mark),
        [Mark::Lit, Mark::Selected, Mark::Plain]
    );
    assert!(scene.rect(find("walk")).right() < scene.rect(find("jab")).left());
}

#[test]
fn the_slider_limits_the_picture_and_neighbours_join_it_in_place() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.0.get_all_by_role(egui::accesskit::Role::SpinButton).next().unwrap().click();
    window.settle();
    window.enter("1");
    assert!(window.says("Showing 1 of 2 situations"));
    let before = window.nodes();
    window.click_node(&before[0].0);
    window.click("Neighbours");
    assert!(window.says("2 situations") && window.nodes().len() > before.len());
    assert!(before.iter().all(|(_, place)| window.nodes().iter().any(|(_, now)| now == place)));
}

#[test]
fn a_picture_too_small_for_labels_says_so() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    assert!(!window.says("Too small for labels"));
    for _ in 0..8 {
        window.0.key_press(egui::Key::Minus);
        window.settle();
    }
    assert!(window.says("Too small for labels"));
}

#[test]
fn groups_by_ticked_attributes() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click_containing("Group by 1 attribute");
    window.click("Untick all");
    window.click("pose");
    let names: Vec<_> = window.nodes().into_iter().map(|(name, _)| name).take(2).collect();
    assert_eq!(names, ["pose: stand", "pose: lean"]);
}

#[test]
fn watching_a_moment_of_a_file_without_rows_asks_where_the_recording_is() {
    let folder = Folder::new();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/../ac-ui/tests/released/alice.ac");
    std::fs::copy(released, folder.path("alice.ac")).unwrap();
    let mut window = folder.open("alice.ac");
    let last = window.knowledge().steps().last().unwrap().row;
    window.search(&format!("row = {last}"));
    window.click(&last.to_string());
    assert!(window.says("Which folder holds alice.csv?"));
    window.give_path(&folder.path("state"));
    assert!(window.says("holds no alice.csv"));
}
