//! The tests that run in a game, once in the editor binary and once in a release export.

use anyhow::Result;

use super::{cases, named, scripts};
use crate::repo;
use crate::report::Report;
use crate::stage::{Engine, Stage};

/// The scenes that play themselves when given `--bot`, by test name.
const BOTS: [(&str, &str); 2] =
    [("bot/game", "game/main.tscn"), ("bot/first_steps", "first_steps/first_steps.tscn")];

/// Those that need only the library that users get.
pub struct GameTests {
    cases: Vec<String>,
    quitting: Vec<String>,
    bots: Vec<(&'static str, &'static str)>,
}

impl GameTests {
    pub fn matching(filter: &str) -> Result<Self> {
        Ok(Self {
            cases: cases_matching(filter, false)?,
            quitting: scripts::matching("quitting", filter)?,
            bots: named(&BOTS, filter),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty() && self.quitting.is_empty() && self.bots.is_empty()
    }

    /// The stage must hold the sample and an addon.
    pub fn run(&self, report: &mut Report, stage: &Stage) -> Result<()> {
        let scenes = self.quitting.iter().map(|name| stage.add_scene_for(&scripts::path(name)));
        let scenes = scenes.collect::<Result<Vec<_>>>()?;
        stage.prepare_leniently(Engine::Export)?;
        cases::report(report, stage, &self.cases);
        for engine in Engine::BOTH {
            let label = |name: &str| format!("{name} ({})", engine.name());
            for (name, scene) in self.quitting.iter().zip(&scenes) {
                report.step(&label(name), scripts::quitting(stage, engine, scene));
            }
            for (name, scene) in &self.bots {
                report.step(&label(name), scripts::bot(stage, engine, scene));
            }
        }
        Ok(())
    }
}

/// The tests that need the library built with the `probe` feature, or else the others.
pub fn cases_matching(filter: &str, on_probe: bool) -> Result<Vec<String>> {
    let mut names = cases::discover(&repo::sample().join("tests"))?;
    names.retain(|name| name.contains(filter) && name.starts_with("probe/") == on_probe);
    Ok(names)
}
