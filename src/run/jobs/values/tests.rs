use std::collections::BTreeMap;
use std::path::Path;

use crate::engine::TileSizes;
use crate::reference::{Reference, positions_within};
use crate::run::{Census, Ending};
use crate::store::Store;
use crate::tablebase::Oracle;
use crate::values::CheckpointFile;
use crate::values::Sweeps;
use crate::{Board, Position, Region};

fn census(limit: &str) -> Census {
    Census::of_shape(limit.parse().unwrap()).threads(2)
}

fn expected(limit: &str) -> BTreeMap<Board, u32> {
    let (mut reference, region) = (Reference::default(), Region::new(&[limit.parse().unwrap()], None).unwrap());
    region.boards().map(|board| (board, reference.values(&board.position())[0])).collect()
}

fn stored(database: &Path) -> BTreeMap<Board, u32> {
    Store::open(database).unwrap().nim_values().unwrap()
}

#[test]
fn every_board_gets_the_value_of_the_definition_in_any_strip() {
    for (limit, strip_height) in [("1x1", None), ("1x9", None), ("8x8", None), ("3x40", None), ("4x7", Some(9))] {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("chomp.db");
        assert_eq!(Census { strip_height, ..census(limit).nim_values() }.run(&database).unwrap(), Ending::Done);
        let (stored, expected) = (stored(&database), expected(limit));
        assert!(expected.iter().all(|(board, value)| stored.get(board) == Some(value)), "{limit}");
        assert!(strip_height.is_some() || stored.len() == expected.len());
    }
}

#[test]
fn kept_shapes_give_every_position_its_value_and_a_wider_one_replaces_them() {
    let folder = tempfile::tempdir().unwrap();
    let (database, mut reference) = (folder.path().join("chomp.db"), Reference::default());
    let tile_sizes = Some(TileSizes {
        positions: 600,
        thin_positions: 0,
        thin_cap: 320,
        shadow_bits: 100,
        waves: Default::default(),
    });
    for (limit, strips) in [("7,7,3,2^4", 1), ("5x6", 2), ("9,9,3,2^5", 2)] {
        let mut census = census(limit).nim_values_of_every_position();
        census.settings.tile_sizes = tile_sizes;
        census.run(&database).unwrap();
        let (oracle, shape) = (Oracle::open(&database).unwrap(), limit.parse::<Position>().unwrap());
        for position in positions_within(&shape).flat_map(|position| [position.transposed(), position]) {
            assert_eq!(oracle.stored_nim_value(&position).unwrap(), Some(reference.values(&position)[0]), "{position}");
        }
        assert_eq!(Store::open(&database).unwrap().kept_strips().unwrap().len(), strips);
    }
}

#[test]
fn a_checkpoint_that_has_passed_a_missing_value_or_is_damaged_is_not_used() {
    let folder = tempfile::tempdir().unwrap();
    let (database, strip) = (folder.path().join("chomp.db"), crate::rank::Strip::new(6, 7));
    census("6x7").run(&database).unwrap();
    let (mut sweeps, checkpoint) = (Sweeps::new(strip.clone()), CheckpointFile::of(&database, &strip));
    let sizes = crate::cost::Budget::new(&strip, 1, 1 << 30, 0).unwrap().sizes;
    let means = (&crate::engine::Threads::new(1).unwrap(), crate::sweep::Kernel::chosen().unwrap(), sizes);
    (0..5).for_each(|_| drop(sweeps.sweep(means, None, &|_| (), &|| false).unwrap()));
    checkpoint.save(&sweeps, &|| false).unwrap();
    let sound = std::fs::read(checkpoint.path()).unwrap();
    assert_eq!(checkpoint.load().map(|loaded| loaded.valued().count()), Some(sweeps.valued().count()));
    for at in (0..40).chain([1000, sound.len() - 1]) {
        let mut damaged = sound.clone();
        damaged[at] ^= 1;
        std::fs::write(checkpoint.path(), damaged).unwrap();
        assert!(checkpoint.load().is_none(), "{at}");
    }
    std::fs::write(checkpoint.path(), sound).unwrap();
    census("6x7").nim_values().run(&database).unwrap();
    assert_eq!(stored(&database), expected("6x7"));
    assert!(!checkpoint.path().exists());
}
