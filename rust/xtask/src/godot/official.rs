//! Godot's official releases, each download checked against the release's own list of sums.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::cache;
use crate::platform::Platform;

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const PINNED: &str = "4.6.3";
const SUMS: &str = "SHA512-SUMS.txt";

pub fn pinned_editor() -> Result<PathBuf> {
    editor(PINNED)
}

pub fn editor(number: &str) -> Result<PathBuf> {
    let release = Release { server: RELEASES, tag: &format!("{number}-stable") };
    let (asset, program) = release.editor_names(Platform::host()?)?;
    let folder = cache::entry(&format!("godot-{}", release.tag), |folder| {
        Ok(release.download(&asset, folder)?.extract(folder)?)
    })?;
    Ok(folder.join(program))
}

pub fn template(tag: &str, platform: Platform) -> Result<PathBuf> {
    let release = Release { server: RELEASES, tag };
    let folder = cache::entry(&format!("template-{tag}"), |folder| {
        release.unpack_template(platform, folder)
    })?;
    Ok(folder.join(template_name(platform)))
}

pub fn template_name(platform: Platform) -> &'static str {
    match platform {
        Platform::Windows => "windows_release_x86_64.exe",
        Platform::Macos => "macos.zip",
        Platform::LinuxArm64 => "linux_release.arm64",
        _ => "linux_release.x86_64",
    }
}

struct Release<'a> {
    server: &'a str,
    tag: &'a str,
}

impl Release<'_> {
    /// The editor's zip, and the program in it.
    fn editor_names(&self, platform: Platform) -> Result<(String, String)> {
        let named = |ending: &str| format!("Godot_v{}_{ending}", self.tag);
        Ok(match platform {
            Platform::Linux => (named("linux.x86_64.zip"), named("linux.x86_64")),
            Platform::LinuxArm64 => (named("linux.arm64.zip"), named("linux.arm64")),
            Platform::Windows => (named("win64.exe.zip"), named("win64.exe")),
            Platform::Macos => {
                (named("macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".to_owned())
            }
            _ => bail!("Godot has no desktop editor for {platform}"),
        })
    }

    /// Keeps one template of the archive, which holds those of every platform.
    fn unpack_template(&self, platform: Platform, folder: &Path) -> Result<()> {
        let name = template_name(platform);
        let mut all =
            self.download(&format!("Godot_v{}_export_templates.tpz", self.tag), folder)?;
        let mut template = all.by_name(&format!("templates/{name}"))?;
        io::copy(&mut template, &mut fs::File::create(folder.join(name))?)?;
        Ok(())
    }

    /// The checked archive, in a nameless file on the disk that `folder` is on.
    fn download(&self, asset: &str, folder: &Path) -> Result<ZipArchive<std::fs::File>> {
        let sums = self.get(SUMS)?.read_to_string()?;
        let expected = sums
            .lines()
            .find_map(|line| line.split_once("  ").filter(|(_, name)| *name == asset))
            .with_context(|| format!("{SUMS} of Godot {} does not list {asset}", self.tag))?
            .0;

        let body = self.get(asset)?;
        let megabytes = body.content_length().unwrap_or_default() >> 20;
        let mut body = body.into_reader();
        let mut file = tempfile::tempfile_in(folder)?;
        let (mut hash, mut chunk) = (Sha512::new(), Vec::new());
        for done in 0.. {
            chunk.clear();
            if body.by_ref().take(1 << 20).read_to_end(&mut chunk)? == 0 {
                break;
            }
            hash.update(&chunk);
            file.write_all(&chunk)?;
            eprint!("\rFetching {asset}: {done} of {megabytes} MB");
        }
        eprintln!();
        ensure!(hex::encode(hash.finalize()) == expected, "{asset} does not match {SUMS}");
        file.rewind()?;
        Ok(ZipArchive::new(file)?)
    }

    fn get(&self, asset: &str) -> Result<ureq::Body> {
        let url = format!("{}/{}/{asset}", self.server, self.tag);
        Ok(ureq::get(&url).call().with_context(|| format!("could not fetch {url}"))?.into_body())
    }
}

#[cfg(test)]
mod tests {
    use tiny_http::{Response, Server};
    use zip::write::SimpleFileOptions;

    use super::*;

    const TAG: &str = "4.6.3-stable";
    const TEMPLATES: &str = "Godot_v4.6.3-stable_export_templates.tpz";

    fn zipped(entries: &[&str]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for name in entries {
            zip.start_file(*name, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
            zip.write_all(name.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn sums(asset: &str, content: &[u8]) -> (String, Vec<u8>) {
        let sum = hex::encode(Sha512::digest(content));
        (SUMS.to_owned(), format!("00  {asset}.sig\n{sum}  {asset}\n").into_bytes())
    }

    /// Serves the assets on loopback, and returns the address.
    fn serve(assets: Vec<(String, Vec<u8>)>) -> String {
        let server = Server::http("127.0.0.1:0").unwrap();
        let address = format!("http://{}", server.server_addr());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let asked =
                    assets.iter().find(|(name, _)| request.url() == format!("/{TAG}/{name}"));
                let response = match asked {
                    Some((_, content)) => Response::from_data(content.clone()),
                    None => Response::from_data([]).with_status_code(404),
                };
                request.respond(response).unwrap();
            }
        });
        address
    }

    /// Why fetching a template from these assets fails. It must leave nothing behind.
    fn refusal(assets: Vec<(String, Vec<u8>)>) -> String {
        let folder = tempfile::tempdir().unwrap();
        let release = Release { server: &serve(assets), tag: TAG };
        let error = release.unpack_template(Platform::Linux, folder.path()).unwrap_err();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        format!("{error:#}")
    }

    #[test]
    fn the_editor_is_unpacked_ready_to_run() {
        let names = Release { server: "", tag: TAG }.editor_names(Platform::Linux);
        let (asset, program) = names.unwrap();
        let zip = zipped(&[&program]);
        let server = serve(vec![sums(&asset, &zip), (asset.clone(), zip)]);
        let folder = tempfile::tempdir().unwrap();
        let archive = Release { server: &server, tag: TAG }.download(&asset, folder.path());
        archive.unwrap().extract(folder.path()).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join(&program)).unwrap(), program);
        #[cfg(unix)]
        assert!(which::which(folder.path().join(&program)).is_ok());
    }

    #[test]
    fn only_the_wanted_template_is_kept() {
        let zip = zipped(&["templates/macos.zip", "templates/linux_release.x86_64"]);
        let server = serve(vec![sums(TEMPLATES, &zip), (TEMPLATES.to_owned(), zip)]);
        let folder = tempfile::tempdir().unwrap();
        let release = Release { server: &server, tag: TAG };
        release.unpack_template(Platform::Macos, folder.path()).unwrap();
        assert_eq!(crate::files::list(folder.path()).unwrap(), [Path::new("macos.zip")]);
    }

    #[test]
    fn a_changed_download_is_refused() {
        let changed = (TEMPLATES.to_owned(), zipped(&["templates/linux_release.x86_64"]));
        assert!(refusal(vec![sums(TEMPLATES, b"original"), changed]).contains("does not match"));
    }

    #[test]
    fn an_asset_without_a_sum_is_refused() {
        assert!(refusal(vec![sums("other.zip", b"")]).contains("does not list"));
    }

    #[test]
    fn a_missing_asset_is_named() {
        let error = refusal(vec![sums(TEMPLATES, b"")]);
        assert!(error.contains(TEMPLATES) && error.contains("404"), "{error}");
    }
}
