//! Compiles the extension for this machine.

use std::path::PathBuf;

use anyhow::Result;

use crate::platform::Platform;
use crate::tool::CommandExt;
use crate::{files, repo};

#[derive(Clone, Copy)]
pub enum Profile {
    /// What users get.
    Shipped,
    /// Optimised, but without LTO, for the edit loop.
    Quick,
}

impl Profile {
    fn name(self) -> &'static str {
        match self {
            Self::Shipped => "release",
            Self::Quick => "quick",
        }
    }
}

/// A compiled library file.
#[derive(Clone)]
pub struct Library {
    pub platform: Platform,
    pub file: PathBuf,
}

impl Library {
    pub fn compile(profile: Profile) -> Result<Self> {
        Self::compile_as("plain", profile, &[])
    }

    /// With the measuring tools that users never get.
    pub fn compile_probe(profile: Profile) -> Result<Self> {
        Self::compile_as("probe", profile, &["--features", "probe"])
    }

    fn compile_as(variant: &str, profile: Profile, arguments: &[&str]) -> Result<Self> {
        let (platform, profile) = (Platform::host()?, profile.name());
        // Cargo gives both variants one path, so each is copied away before the next is built.
        let copies = repo::target().join("libraries").join(profile);
        let _lock = files::lock(&copies)?;
        repo::cargo()
            .args(["build", "-p", "pubsub", "--profile", profile])
            .args(arguments)
            .run()?;
        let file = copies.join(variant).join(platform.cargo_file());
        files::copy(&repo::target().join(profile).join(platform.cargo_file()), &file)?;
        Ok(Self { platform, file })
    }
}
