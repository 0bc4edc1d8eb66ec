//! The crate's folders are layers: each stands only on those before it.

use std::{fs, path::Path};

const LAYERS: [&str; 7] = ["base", "model", "play", "import", "design", "analyse", "show"];

/// The lines of code under `path` that name anything outside the `allowed` layers. Comments may link anywhere.
fn find_breaches(path: &Path, allowed: &[&str], breaches: &mut Vec<String>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            find_breaches(&entry.unwrap().path(), allowed, breaches);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        for line in fs::read_to_string(path).unwrap().lines() {
            let code = line.split("//").next().unwrap();
            for named in code.split("crate::").skip(1) {
                let first = named.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                if !allowed.contains(&first) {
                    breaches.push(format!("{}: {}", path.display(), line.trim()));
                }
            }
        }
    }
}

#[test]
fn no_layer_imports_a_later_one_or_goes_through_the_crate_root() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(fs::read_dir(&source).unwrap().count(), LAYERS.len() + 1, "src holds lib.rs and the layers");
    let mut breaches = Vec::new();
    for (place, layer) in LAYERS.iter().enumerate() {
        assert!(source.join(layer).is_dir(), "{layer}");
        find_breaches(&source.join(layer), &LAYERS[..=place], &mut breaches);
    }
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}
