//! What `godot --version` prints.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use regex::Regex;

#[derive(Debug)]
pub struct Version {
    /// As Godot spells it, without a patch number of 0: `4.5`, `4.6.3`.
    number: String,
    major_minor: (u32, u32),
    /// `stable`, `rc1` and so on.
    status: String,
}

impl Version {
    pub fn loads_addon(&self) -> bool {
        self.major_minor >= (4, 4)
    }

    pub fn runs_tests(&self) -> bool {
        self.major_minor >= (4, 5)
    }

    /// The name of the official release.
    pub fn tag(&self) -> String {
        format!("{}-{}", self.number, self.status)
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pattern = Regex::new(r"(?m)^((\d+)\.(\d+)(?:\.\d+)?)\.([a-z]+\d*)")?;
        let found = pattern
            .captures(text)
            .with_context(|| format!("`{}` is not a Godot version", text.trim()))?;
        let (_, [number, major, minor, status]) = found.extract();
        let major_minor = (major.parse()?, minor.parse()?);
        Ok(Self { number: number.to_owned(), major_minor, status: status.to_owned() })
    }
}

/// The name of the folder that Godot keeps this version's export templates in.
impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.number, self.status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(text: &str) -> Version {
        text.parse().unwrap()
    }

    #[test]
    fn a_version_names_its_release() {
        assert_eq!(version("4.6.3.stable.official.abc\n").tag(), "4.6.3-stable");
        assert_eq!(version("4.5.rc1.mono.official.abc").tag(), "4.5-rc1");
        assert!("Python 3.11.7".parse::<Version>().is_err());
    }

    #[test]
    fn the_tests_need_a_newer_godot_than_the_addon() {
        let abilities = |text| (version(text).loads_addon(), version(text).runs_tests());
        assert_eq!(abilities("3.5.2.stable"), (false, false));
        assert_eq!(abilities("4.4.1.stable"), (true, false));
        assert_eq!(abilities("4.10.stable"), (true, true));
    }
}
