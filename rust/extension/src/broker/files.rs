//! Reading rules from a JSON file, or from a script's `BROKER_RULE`.

use godot::builtin::{AnyArray, GString, Variant};
use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, Json};
use godot::global::Error;
use godot::obj::NewGd;
use pubsub_core::json_keys;

use super::action::Action;
use super::rule::{Draft, OPTIONS};
use super::sender_type::{self, HeldType};
use crate::error::{Outcome, Refusal, refuse};
use crate::value::read::{self, Fields};
use crate::value::{brief, script};

const SIZE_LIMIT_MIB: u64 = 4;

pub fn read_json(path: &GString) -> Outcome<Vec<Draft>> {
    let by_type =
        parse(&read_text(path)?).map_err(|refusal| refusal.answering(Error::ERR_PARSE_ERROR))?;
    let mut drafts = Vec::new();
    for (type_name, by_title) in read::dictionary("the file's content", &by_type)?.iter_shared() {
        let in_type = |refusal: Refusal| refusal.within(brief::plain(&type_name));
        let sender_type = sender_type::read("the type", &type_name)?;
        let Some(by_title) = read::optional(&by_title) else { continue };
        for (title, entries) in
            read::dictionary("the value", by_title).map_err(in_type)?.iter_shared()
        {
            let place = format!("{}.{}", brief::plain(&type_name), brief::plain(&title));
            let Some(entries) = read::optional(&entries) else { continue };
            let not_a_list = |_| Refusal::expected(&place, "a list of rules, in [ ]", entries);
            for (position, entry) in
                entries.try_to::<AnyArray>().map_err(not_a_list)?.iter_shared().enumerate()
            {
                let draft = read_entry(path, &sender_type, &title.stringify(), &entry);
                drafts
                    .push(draft.map_err(|refusal| refusal.within(format!("{place}[{position}]")))?);
            }
        }
    }
    Ok(drafts)
}

fn read_text(path: &GString) -> Outcome<String> {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else {
        let fix = "check the path, and that the export includes the file";
        return Err(Refusal::new(format!("the file cannot be opened; {fix}."))
            .answering(FileAccess::get_open_error()));
    };
    let length = file.get_length();
    if length > SIZE_LIMIT_MIB << 20 {
        return refuse(format!("the file is over {SIZE_LIMIT_MIB} MiB; split it into several."));
    }
    // Godot's own decoding replaces bad bytes, which would leave rules that silently never match.
    let text = String::from_utf8(file.get_buffer(length as i64).to_vec());
    text.ok()
        .filter(|text| !text.contains('\0'))
        .ok_or_else(|| Refusal::new("the file is not UTF-8 text; save it as UTF-8."))
}

fn parse(text: &str) -> Outcome {
    let (text, mut json) = (text.trim_start_matches('\u{feff}'), Json::new_gd());
    if json.parse(text) != Error::OK {
        return refuse(format!(
            "line {}: {}; fix the JSON there.",
            json.get_error_line() + 1,
            json.get_error_message()
        ));
    }
    if let Some((line, key)) = json_keys::first_repeated(text) {
        return refuse(format!(r#"line {line}: "{key}" is there twice; merge the two."#));
    }
    Ok(json.get_data())
}

fn read_entry(
    file: &GString,
    sender_type: &HeldType,
    title: &GString,
    entry: &Variant,
) -> Outcome<Draft> {
    let known = [&OPTIONS[..], &["script_file", "expression"]].concat();
    let fields =
        Fields::read("field", &known, &read::dictionary("the rule", entry)?)?.without_nulls();
    let filled =
        |name| Ok::<_, Refusal>(fields.get(name, read::text)?.filter(|text| !text.is_empty()));
    Draft::new(sender_type, title, &fields, || {
        match (filled("script_file")?, filled("expression")?) {
            (Some(name), None) => Action::script(&script::load(&script_path(file, &name))?),
            (None, Some(expression)) => Action::expression(&expression),
            _ => refuse(r#"give the rule either a "script_file" or an "expression"."#),
        }
    })
}

fn script_path(file: &GString, name: &GString) -> GString {
    let path =
        if name.is_absolute_path() { name.clone() } else { file.get_base_dir().path_join(name) }
            .simplify_path();
    if script::is_path(&path) { path } else { (&format!("{path}.gd")).into() }
}

pub fn read_script(path: &GString) -> Outcome<Vec<Draft>> {
    let script = script::load(path)?;
    let Some(rule) = script.get_script_constant_map().get("BROKER_RULE") else {
        return refuse(
            "the script has no rule; add `const BROKER_RULE = {type = ..., title = ...}`.",
        );
    };
    let known = [&["type", "title"], &OPTIONS[..]].concat();
    let fields =
        Fields::read("field", &known, &read::dictionary("BROKER_RULE", &rule)?)?.without_nulls();
    let (sender_type, title) =
        (fields.require("type", sender_type::read)?, fields.require("title", read::text)?);
    Ok(vec![Draft::new(&sender_type, &title, &fields, || Action::script(&script))?])
}
