//! The bundled data, and the rules of the map (GE).

use super::*;

#[test]
fn every_bundled_scenario_loads() {
    for name in SCENARIOS {
        assert_eq!(Atlas::bundled(name).unwrap().scenario.name, *name);
    }
}
