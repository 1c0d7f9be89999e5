//! Reads a library's headers, to check what it needs from the player's system and what it exports.

use anyhow::{Context, Result, bail, ensure};
use goblin::elf::{Elf, header as elf_header, program_header};
use goblin::mach::load_command::CommandVariant;
use goblin::mach::{Mach, MachO, SingleArch, cputype};
use goblin::pe::{PE, header::COFF_MACHINE_X86_64};

use crate::manifest;
use crate::package::recipes::GLIBC;

const GLIBC_PARTS: [&str; 5] =
    ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux"];
const ANDROID_LIBRARIES: [&str; 4] = ["libc.so", "libm.so", "libdl.so", "liblog.so"];
const WINDOWS_LIBRARIES: [&str; 7] = [
    "api-ms-win-core-",
    "bcryptprimitives.dll",
    "kernel32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "userenv.dll",
    "ws2_32.dll",
];

pub fn linux_x86_64(bytes: &[u8]) -> Result<()> {
    old_glibc(&elf(bytes, elf_header::EM_X86_64, &GLIBC_PARTS)?)
}

pub fn linux_arm64(bytes: &[u8]) -> Result<()> {
    old_glibc(&elf(bytes, elf_header::EM_AARCH64, &GLIBC_PARTS)?)
}

pub fn android(bytes: &[u8]) -> Result<()> {
    let elf = elf(bytes, elf_header::EM_AARCH64, &ANDROID_LIBRARIES)?;
    let mut loaded =
        elf.program_headers.iter().filter(|part| part.p_type == program_header::PT_LOAD);
    ensure!(loaded.all(|part| part.p_align >= 16384), "it is not aligned for 16 KB pages");
    Ok(())
}

pub fn windows(bytes: &[u8]) -> Result<()> {
    let pe = PE::parse(bytes)?;
    ensure!(pe.header.coff_header.machine == COFF_MACHINE_X86_64, "it is not for x86_64");
    ensure!(pe.header.coff_header.number_of_symbol_table == 0, "it is not stripped");
    imports_only(&pe.libraries, &WINDOWS_LIBRARIES)?;
    exports_entry(pe.exports.iter().filter_map(|export| export.name))
}

pub fn macos(bytes: &[u8]) -> Result<()> {
    let Mach::Fat(universal) = Mach::parse(bytes)? else { bail!("it is not universal") };
    let mut processors = Vec::new();
    for slice in &universal {
        let SingleArch::MachO(slice) = slice? else { bail!("a slice is no dynamic library") };
        apple(&slice)?;
        processors.push(slice.header.cputype);
    }
    processors.sort();
    ensure!(
        processors == [cputype::CPU_TYPE_X86_64, cputype::CPU_TYPE_ARM64],
        "a slice is missing"
    );
    Ok(())
}

pub fn ios(bytes: &[u8]) -> Result<()> {
    let library = MachO::parse(bytes, 0)?;
    ensure!(library.header.cputype == cputype::CPU_TYPE_ARM64, "it is not for arm64");
    apple(&library)
}

pub fn web(bytes: &[u8]) -> Result<()> {
    // The format requires this section to be the first.
    let is_side_module = bytes.windows(8).take(16).any(|name| name == b"dylink.0");
    ensure!(bytes.starts_with(b"\0asm") && is_side_module, "it is no WebAssembly side module");
    Ok(())
}

fn elf<'a>(bytes: &'a [u8], machine: u16, system: &[&str]) -> Result<Elf<'a>> {
    let elf = Elf::parse(bytes)?;
    ensure!(elf.header.e_machine == machine, "it is for another processor");
    ensure!(elf.syms.is_empty(), "it is not stripped");
    imports_only(&elf.libraries, system)?;
    let defined = elf.dynsyms.iter().filter(|symbol| !symbol.is_import());
    exports_entry(defined.filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name)))?;
    Ok(elf)
}

fn old_glibc(elf: &Elf) -> Result<()> {
    let numbers = |text: &str| text.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>();
    for library in elf.verneed.as_ref().context("it names no glibc version")?.iter() {
        for need in library.iter() {
            let name = elf.dynstrtab.get_at(need.vna_name).unwrap_or_default();
            let is_old = numbers(name.trim_start_matches("GLIBC_"))? <= numbers(GLIBC)?;
            ensure!(is_old, "it needs {name}, which is newer than {GLIBC}");
        }
    }
    Ok(())
}

fn apple(library: &MachO) -> Result<()> {
    let mut commands = library.load_commands.iter();
    let is_signed = commands.any(|load| matches!(load.command, CommandVariant::CodeSignature(_)));
    ensure!(is_signed, "it is not signed");
    // The first is the library itself.
    imports_only(&library.libs[1..], &["/usr/lib/", "/system/library/"])?;
    exports_entry(library.exports()?.iter().map(|export| export.name.trim_start_matches('_')))
}

fn imports_only(imports: &[&str], system: &[&str]) -> Result<()> {
    for import in imports {
        let is_system = system.iter().any(|start| import.to_lowercase().starts_with(start));
        ensure!(is_system, "it imports {import}, which is not part of the system");
    }
    Ok(())
}

fn exports_entry<'a>(mut exports: impl Iterator<Item = &'a str>) -> Result<()> {
    let entry = manifest::entry_symbol();
    ensure!(exports.any(|name| name == entry), "it does not export {entry}");
    Ok(())
}
