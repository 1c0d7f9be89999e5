//! The platforms that the addon has a library for.

use std::env::consts::{ARCH, OS};
use std::fmt;

use anyhow::{Result, bail};
use clap::ValueEnum;

/// Each is named by its key in the manifest.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Platform {
    #[value(name = "linux.x86_64")]
    Linux,
    #[value(name = "linux.arm64")]
    LinuxArm64,
    #[value(name = "windows.x86_64")]
    Windows,
    #[value(name = "macos")]
    Macos,
    #[value(name = "web.wasm32")]
    Web,
    #[value(name = "android.arm64")]
    Android,
    #[value(name = "ios.arm64")]
    Ios,
}

impl Platform {
    pub fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => Self::Linux,
            ("linux", "aarch64") => Self::LinuxArm64,
            ("windows", "x86_64") => Self::Windows,
            ("macos", _) => Self::Macos,
            _ => bail!("the addon has no library for {OS} on {ARCH}; see docs/platforms.md"),
        })
    }

    /// What Cargo calls the library.
    pub fn cargo_file(self) -> &'static str {
        match self {
            Self::Linux | Self::LinuxArm64 | Self::Android => "libpubsub.so",
            Self::Windows => "pubsub.dll",
            Self::Macos | Self::Ios => "libpubsub.dylib",
            Self::Web => "pubsub.wasm",
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.to_possible_value().expect("no variant is skipped").get_name())
    }
}
