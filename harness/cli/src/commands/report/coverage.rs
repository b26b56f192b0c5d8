//! Coverage from what the cases recorded. A report replays nothing, so that it is quick and needs
//! no working engine.

use anyhow::Result;
use quiver_replay::Project;
use quiver_tracker::phase::{is_within, lineage};

use crate::phases::{self, EnginePhases};
use crate::status::{Coverage, PhaseCoverage};

pub fn count(project: &Project, engines: &[EnginePhases]) -> Result<Coverage> {
    let mut coverage = Coverage::default();
    if engines.is_empty() {
        coverage
            .remarks
            .push("The project has no engine, so there are no coverage figures.".to_owned());
    }
    for EnginePhases { engine, phases, launched } in engines {
        if !launched {
            coverage.remarks.push(format!(
                "The engine {engine} did not launch in time, so only the phases in its cases are known."
            ));
        }
        let cases = phases::visits_of_cases(project, engine)?;
        if cases.is_empty() {
            coverage.remarks.push(format!("The engine {engine} has no cases yet."));
            continue;
        }
        let mut phases = phases.clone();
        phases::extend_with(&mut phases, cases.iter().flatten());
        let mut outermost = Vec::new();
        let tops: Vec<String> =
            phases.iter().filter_map(|phase| lineage(phase).next()).map(String::from).collect();
        phases::extend_with(&mut outermost, tops.iter());

        let count = |phase: String| count_phase(engine, phase, &cases);
        coverage.phases.extend(phases.into_iter().map(count));
        coverage.outermost.extend(outermost.into_iter().map(count));
    }
    Ok(coverage)
}

fn count_phase(engine: &str, phase: String, cases: &[Vec<String>]) -> PhaseCoverage {
    let is_here = |visited: &String| is_within(visited, &phase);
    PhaseCoverage {
        engine: engine.to_owned(),
        starts: cases.iter().filter(|visited| visited.first().is_some_and(is_here)).count(),
        visits: cases.iter().filter(|visited| visited.iter().any(is_here)).count(),
        phase,
    }
}
