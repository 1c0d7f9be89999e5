//! Runs Godot under a time limit and judges what it printed, because it exits 0 after most errors.

use std::io::{BufRead, BufReader};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use wait_timeout::ChildExt;

use crate::tool;

/// When a process counts as hung.
#[derive(Clone, Copy)]
pub enum Limit {
    Total(Duration),
    /// No line of this kind for so long.
    Between(fn(&str) -> bool, Duration),
}

impl Limit {
    pub const fn minutes(minutes: u64) -> Self {
        Self::Total(Duration::from_mins(minutes))
    }
}

/// What a process printed, stdout and stderr in order, and how it ended.
pub struct Transcript {
    pub lines: Vec<String>,
    /// `None` when it hung and was killed.
    pub status: Option<ExitStatus>,
}

impl Transcript {
    pub fn record(command: Command, limit: Limit) -> Result<Self> {
        Self::follow(command, limit, |_| {})
    }

    /// Records, and shows each line as it comes.
    pub fn stream(command: Command, limit: Limit) -> Result<Self> {
        Self::follow(command, limit, |line| println!("{line}"))
    }

    fn follow(mut command: Command, limit: Limit, on_line: fn(&str)) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut child = command.spawn().with_context(|| tool::not_started(&command))?;
        // The command holds the pipe's writing end, which would keep the reader from ending.
        drop(command);

        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(without_colour(&String::from_utf8_lossy(&line))))
        });

        let (Limit::Total(allowed) | Limit::Between(_, allowed)) = limit;
        let mut deadline = Instant::now() + allowed;
        let mut lines = Vec::new();
        let status = loop {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break None };
            match receiver.recv_timeout(left) {
                Ok(line) if is_chatter(&line) => {}
                Ok(line) => {
                    if matches!(limit, Limit::Between(is_progress, _) if is_progress(&line)) {
                        deadline = Instant::now() + allowed;
                    }
                    on_line(&line);
                    lines.push(line);
                }
                Err(RecvTimeoutError::Disconnected) => break child.wait_timeout(left)?,
                Err(RecvTimeoutError::Timeout) => break None,
            }
        };
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(Self { lines, status })
    }

    /// Requires exit code 0.
    pub fn exited(self) -> Result<Self> {
        self.without(|_| false)
    }

    /// Requires exit code 0 and no error, warning, panic or leak.
    pub fn clean(self) -> Result<Self> {
        self.without(is_complaint)
    }

    /// As [`Self::clean`], but allows warnings, which graphics drivers cause.
    pub fn without_errors(self) -> Result<Self> {
        self.without(|line| is_complaint(line) && !line.starts_with("WARNING:"))
    }

    /// For a script that causes errors on purpose: requires no script error, panic or leak.
    pub fn sound(self) -> Result<Self> {
        self.without(|line| {
            let is_leak = line.to_lowercase().contains("leak") || line.contains("at exit");
            is_panic(line) || line.starts_with("SCRIPT ERROR:") || (is_complaint(line) && is_leak)
        })
    }

    /// Requires the line `ok`, by which a script shows that it ran to its end.
    pub fn said_ok(self) -> Result<()> {
        ensure!(self.lines.iter().any(|line| line == "ok"), "never printed `ok`\n{}", self.text());
        Ok(())
    }

    pub fn text(&self) -> String {
        excerpt(&self.lines)
    }

    fn without(self, is_fault: fn(&str) -> bool) -> Result<Self> {
        match (self.status, self.lines.iter().find(|line| is_fault(line))) {
            (None, _) => bail!("Godot hung and was killed\n{}", self.text()),
            (Some(status), _) if !status.success() => {
                bail!("Godot ended with {status}\n{}", self.text())
            }
            (_, Some(line)) => bail!("Godot printed `{line}`\n{}", self.text()),
            (_, None) => Ok(self),
        }
    }
}

pub fn is_complaint(line: &str) -> bool {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*([A-Z]+ )?(ERROR|WARNING):|^Leaked instance|^Orphan StringName").unwrap()
    });
    COMPLAINT.is_match(line) || is_panic(line)
}

pub fn is_panic(line: &str) -> bool {
    line.contains("[panic") || line.contains("panicked")
}

fn is_chatter(line: &str) -> bool {
    const KINDS: [&str; 3] = [
        r"^Initialize godot-rust ",
        // The headless editor's progress bars.
        r"^\[ +(\d+%|DONE) \] ",
        // Debian's release template prints this for each child of a freed Container, addon or not.
        r"^ERROR: Attempt to disconnect a nonexistent connection .* Signal: '(size_flags|visibility)_changed', callable: ''",
    ];
    static CHATTER: LazyLock<Regex> = LazyLock::new(|| Regex::new(&KINDS.join("|")).unwrap());
    CHATTER.is_match(line)
}

/// The lines as one text, without the middle of a flood.
pub fn excerpt(lines: &[String]) -> String {
    const KEPT: usize = 40;
    if lines.len() <= 2 * KEPT {
        return lines.join("\n");
    }
    let (head, tail) = (lines[..KEPT].join("\n"), lines[lines.len() - KEPT..].join("\n"));
    format!("{head}\n... {} more lines ...\n{tail}", lines.len() - 2 * KEPT)
}

fn without_colour(line: &str) -> String {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*m").unwrap());
    COLOUR.replace_all(line.trim_end(), "").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complaints_are_told_from_ordinary_lines() {
        for line in [
            "ERROR: 1 resources still in use at exit.",
            "SCRIPT ERROR: Parse Error: Expected end of statement.",
            "WARNING: ObjectDB instances leaked at exit",
            "thread '<unnamed>' panicked at src/lib.rs:1:1:",
        ] {
            assert!(is_complaint(line), "{line}");
        }
        assert!(!is_complaint("0 errors, 0 warnings"));
    }
}
