//! The bundled data, the rules of the map (GE), and data that is broken.

use proptest::prelude::*;

use super::sample::{DRAWINGS, FILES, GAZETTEER, SCENARIO, Sample};
use super::*;
use crate::fixture::{Position, id};
use crate::sequence::placement;

fn bundled() -> impl Iterator<Item = &'static Atlas> {
    SCENARIOS.iter().map(|name| Atlas::bundled(name).unwrap())
}

#[test]
fn ge1_a_land_hex_has_what_its_files_give_it() {
    let map = &Atlas::bundled("skirmish").unwrap().map;
    let dunwick = map.land(id("0503")).unwrap();
    assert_eq!(
        (dunwick.terrain, dunwick.elevation, dunwick.owner),
        (Terrain::Clear, 0, id("ardia"))
    );
    assert!(dunwick.road && dunwick.rail && dunwick.objective);
    assert_eq!((dunwick.city.as_deref(), dunwick.port), (Some("Dunwick"), Some(Port::Minor)));
    assert_eq!(dunwick.factories, [Colour::Red, Colour::Blue]);
    assert_eq!(dunwick.coasts, [id("north-sound")]);
    let mine = map.land(id("0306")).unwrap();
    assert_eq!((mine.resources, mine.elevation, mine.road, mine.rail), (2, 300, false, true));
}

#[test]
fn ge1_a_sea_area_has_five_boxes() {
    let boxes = (0..10).filter(|number| format!("holm-gulf box {number}").parse::<Start>().is_ok());
    assert_eq!(boxes.collect::<Vec<_>>(), [0, 1, 2, 3, 4]);
}

#[test]
fn ge2_hexes_and_seas_belong_to_theatres() {
    let map = &Atlas::bundled("skirmish").unwrap().map;
    let region = map.land(id("0505")).unwrap().region;
    let area = map.zones.area_of_region[&region];
    let chain = [region, area, map.zones.theatre_of_area[&area]];
    assert_eq!(chain, ["osk-fen", "marches", "mainland"].map(id));
    let group = map.seas[id("holm-gulf")].group.unwrap();
    assert_eq!([group, map.zones.theatre_of_group[&group]], ["reaches", "outer-isles"].map(id));
}

#[test]
fn ge3_the_half_map_closes_exactly_the_other_theatre() {
    let atlas = Atlas::bundled("occident").unwrap();
    for sea in atlas.map.seas.iter() {
        let theatre = atlas.map.zones.theatre_of_group[&sea.group.unwrap()];
        assert_eq!(atlas.is_open(sea.id), theatre == id("occident"), "{}", sea.id);
        assert!(atlas.seas_beside(sea.id).all(|next| atlas.is_open(next)));
    }
}

#[test]
fn ge4_oil_set_up_in_one_hex_becomes_one_counter() {
    let oil_after = |second_hex: &str| {
        let position = Position::empty("skirmish").put("ard-oil1 ard-oil2", "unplaced");
        let mut table = position.run(placement::set_up);
        table.play(&format!("place unit=ard-oil1 hex=0404; place unit=ard-oil2 hex={second_hex}"));
        let counters = table.game().units().filter(|unit| unit.place.is_on_map());
        counters.map(|unit| unit.points()).collect::<Vec<_>>()
    };
    assert_eq!(oil_after("0503"), [1, 2]);
    assert_eq!(oil_after("0404"), [3]);
}

#[test]
fn the_twins_are_the_same_after_a_half_turn() {
    let atlas = Atlas::bundled("twins").unwrap();
    let map = &atlas.map;
    for hex in map.hexes() {
        let twin = atlas.mirror_hex(hex);
        assert_eq!(map.sea_at(hex).map(|sea| atlas.mirror_sea(sea)), map.sea_at(twin));
        assert!(map.land_neighbours(hex).all(|next| atlas.mirror_hex(next).distance(twin) == 1));
        let Some((one, other)) = map.land(hex).zip(map.land(twin)) else { continue };
        let ground =
            |it: &Land| (it.terrain, it.elevation, it.road, it.rail, it.port, it.objective);
        let works = |it: &Land| (it.city.is_some(), it.resources, it.oil, it.factories.clone());
        assert_eq!((ground(one), works(one)), (ground(other), works(other)), "{hex}");
        assert_eq!(atlas.mirror_country(one.owner), other.owner);
    }
    for unit in atlas.units.iter() {
        let twin = &atlas.units[atlas.mirror_unit(unit.id)];
        let start = match unit.start {
            Start::Hex(hex) => Start::Hex(atlas.mirror_hex(hex)),
            Start::Sea(sea, section) => Start::Sea(atlas.mirror_sea(sea), section),
            Start::Aboard(ship) => Start::Aboard(atlas.mirror_unit(ship)),
            pool => pool,
        };
        let expected = (atlas.mirror_country(unit.country), unit.kind, unit.factors, start);
        assert_eq!((twin.country, twin.kind, twin.factors, twin.start), expected);
    }
}

#[test]
fn a_scenario_offers_its_default_options() {
    for Atlas { scenario, .. } in bundled() {
        assert!(scenario.default_options.iter().all(|rule| scenario.options.has(rule)));
    }
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    let clean = format!("{:?}", Sample::new().read().unwrap());
    for line_end in ["\r\n", "\r"] {
        let resaved = FILES.iter().fold(Sample::new(), |sample, file| {
            sample.rewrite(file, |text| format!("\u{feff}{}", text.replace('\n', line_end)))
        });
        assert_eq!(format!("{:?}", resaved.read().unwrap()), clean);
    }
}

#[test]
fn broken_data_is_reported_by_file_and_entry() {
    #[rustfmt::skip]
    let cases = [
        (SCENARIO, "format = 1", "format = 2\nfog = 1", "format: this release reads format 1, not 2"),
        (SCENARIO, "\"1931/5\"", "\"1931/7\"", "line 7, start: \"1931/7\" is not a date"),
        (SCENARIO, "impulses", "impluses", "line 10, impluses: unknown field"),
        (SCENARIO, "\"narrows\"", "\"wides\"", "scenario.map: there is no maps/wides.txt"),
        (SCENARIO, "[\"ardia\", ", "[\"ardie\", ", "scenario.wars: there is no country ardie"),
        (SCENARIO, "{ ardia = 3", "{ osk = 3", "scenario.build_points: osk is not a major power"),
        (SCENARIO, "\"infantry\"", "\"pikes\"", "units.ardia.ard-inf1: models.toml has no model"),
        (SCENARIO, "\"0503\"", "\"503\"", "units.ardia.ard-inf1: \"503\" is not a hex"),
        (SCENARIO, "aboard ard-cv1", "aboard cv9", "units.ardia.ard-cvp1: there is no unit cv9"),
        (SCENARIO, "kes-inf1 =", "ard-inf1 =", "units.kessar.ard-inf1: ardia has a unit of this id"),
        (SCENARIO, "kes-inf1 =", "pikes =", "units.kessar.pikes: a unit's id needs a digit"),
        (GAZETTEER, "0303 = {", "0000 = {", "sites.0000: this is not a land hex"),
        (GAZETTEER, "[\"red\"]", "[\"green\"]", "sites.0101: green factories are not printed"),
        (GAZETTEER, "key = \"B\"", "key = \"A\"", "regions.belmark-plain: its key 'A' is also"),
        (GAZETTEER, "\"0404\" }", "\"0704\" }", "countries.ardia: its capital, 0704, lies outside"),
        (GAZETTEER, "[\"west-reach\", ", "[\"west\", ", "seas.north-sound: there is no sea west"),
        (DRAWINGS, "~ ~ f .", "~ ~ é .", "line 7, [terrain], hex 0203: 'é' is not a terrain"),
        (DRAWINGS, "w I w", "w I", "line 31, [zones]: this row has 12 hexes, but the map has 13"),
        (DRAWINGS, "[ways]", "[roads]", "[ways]: this layer is missing"),
        ("models.toml", "strength = 2", "strength = -2", "line 5, factors: invalid value"),
    ];
    for (file, old, new, expected) in cases {
        let error = Sample::new().edit(file, old, new).read().unwrap_err().to_string();
        assert!(error.contains(&format!("{file}: {expected}")), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_damage_to_a_file_causes_a_panic(
        file in prop::sample::select(&FILES[..]),
        place: prop::sample::Index,
        lost in 0..12usize,
        added in "[0-9a-zé~\"\n ]{0,3}",
    ) {
        let sample = Sample::new().rewrite(file, |text| {
            let start = place.index(text.len() - lost);
            format!("{}{added}{}", &text[..start], &text[start + lost..])
        });
        if let Err(error) = crate::checks::Library::folder(sample.path()).check("skirmish") {
            prop_assert!(error.to_string().contains(".t"), "{} names no file", error);
        }
    }

    #[test]
    fn a_line_is_as_short_as_can_be_and_has_no_gaps(from: (u8, u8), to: (u8, u8)) {
        let (from, to) = (Hex::new(from.0, from.1), Hex::new(to.0, to.1));
        let line = from.line_to(to);
        prop_assert_eq!((line[0], line[from.distance(to) as usize]), (from, to));
        prop_assert!(line.windows(2).all(|pair| pair[0].neighbours().any(|next| next == pair[1])));
        prop_assert_eq!(serde_json::from_value::<Hex>(serde_json::json!(from)).unwrap(), from);
    }
}
