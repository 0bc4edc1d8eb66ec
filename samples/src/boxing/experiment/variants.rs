//! The boxing profile with one idea taken out of it.

use ac_core::{Profile, Result};
use toml_edit::DocumentMut;

use crate::boxing::{PROFILE, PROFILE_EXACT_CHAIN};

pub(super) fn all() -> Result<Vec<(&'static str, Profile)>> {
    Ok(vec![
        ("exact chain search first", Profile::parse(PROFILE_EXACT_CHAIN)?),
        ("without chains", without_flag("chain")?),
        ("without dynamic generalization", without_flag("dynamic")?),
        ("without filters", edited(|profile| drop(profile.remove("filter")))?),
    ])
}

/// The levels keep their numbers and their abstraction levels.
fn without_flag(flag: &str) -> Result<Profile> {
    edited(|profile| {
        for level in profile["confidence"].as_array_of_tables_mut().into_iter().flat_map(|all| all.iter_mut())
        {
            level.remove(flag);
        }
    })
}

fn edited(edit: impl FnOnce(&mut DocumentMut)) -> Result<Profile> {
    let mut document: DocumentMut = PROFILE.parse().expect("the bundled profile is TOML");
    edit(&mut document);
    Profile::parse(&document.to_string())
}

#[cfg(test)]
mod tests {
    use ac_core::Search;

    #[test]
    fn each_variant_takes_out_one_thing_and_leaves_the_rest() {
        let summary = |(_, profile): (&str, ac_core::Profile)| {
            let count = |wanted: fn(&Search) -> bool| {
                profile.confidence.iter().filter(|level| wanted(&level.search)).count()
            };
            let chains = count(|search| matches!(search, Search::Match { chain: true, .. }));
            (
                chains,
                count(|search| matches!(search, Search::Match { dynamic: true, .. })),
                profile.filters.len(),
            )
        };
        let summaries: Vec<_> = super::all().unwrap().into_iter().map(summary).collect();
        assert_eq!(summaries, [(11, 10, 4), (0, 10, 4), (10, 0, 4), (10, 10, 0)]);
    }
}
