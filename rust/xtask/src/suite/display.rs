//! A screen for the editor's window.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, ensure};

use crate::tool;

/// A private Xvfb, which ends when this is dropped. Only Linux needs one.
pub struct Display {
    server: Child,
    number: String,
}

impl Display {
    pub fn start() -> Result<Self> {
        let xvfb = tool::find("Xvfb", "install the packages xvfb and libgl1-mesa-dri")?;
        // With -displayfd it picks a free number, and prints that once it is ready.
        let server = Command::new(xvfb)
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1600x1000x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut display = Self { server, number: String::new() };
        let stdout = display.server.stdout.as_mut().expect("stdout is piped");
        BufReader::new(stdout).read_line(&mut display.number)?;
        ensure!(!display.number.is_empty(), "Xvfb ended before it opened a display");
        Ok(display)
    }

    pub fn attach(&self, command: &mut Command) {
        command.env("DISPLAY", format!(":{}", self.number.trim())).env_remove("WAYLAND_DISPLAY");
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // These fail only if the server has ended already.
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
