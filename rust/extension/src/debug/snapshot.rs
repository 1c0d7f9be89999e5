//! The present subscriptions, values and stacks, as bounded rows of text for the debugger.

use godot::builtin::{AnyDictionary, VarArray, VarDictionary, Variant, varray, vdict};
use godot::meta::ToGodot;

use crate::bus::{BUSES, Bus};
use crate::ffi::ObjectId;
use crate::stack::{AUTOMATA, Automaton};
use crate::value::{brief, read};

const ROWS: usize = 500;
const AUTOMATA_SHOWN: usize = 100;
/// Of one automaton's states, and of its blackboard's entries.
const ROWS_PER_AUTOMATON: usize = 32;

fn path_of(id: ObjectId) -> String {
    let node = id.node().filter(|node| node.is_inside_tree());
    node.map_or_else(
        || format!("{} #{}", brief::object(id), id.0),
        |node| node.get_path().to_string(),
    )
}

fn pairs(pairs: impl IntoIterator<Item = (Variant, Variant)>) -> VarArray {
    let row = |(key, value)| {
        varray![brief::plain(&key).as_str(), brief::quoted(&value).as_str()].to_variant()
    };
    pairs.into_iter().map(row).collect()
}

fn describe_automaton(automaton: &Automaton) -> Variant {
    let states = automaton.stack.states();
    let top_first = states.iter().rev().take(ROWS_PER_AUTOMATON);
    let names: VarArray = top_first.map(|state| brief::object(state.id).to_variant()).collect();
    let blackboard: AnyDictionary = automaton.blackboard.get().to();
    let described = vdict! {
        "path" => path_of(automaton.id).as_str(),
        "depth" => states.len() as i64,
        "states" => &names,
        "blackboard_size" => blackboard.len() as i64,
        "blackboard" => &pairs(read::entries(&blackboard).take(ROWS_PER_AUTOMATON)),
    };
    described.to_variant()
}

/// As `editor/debugger_tab.gd` reads it.
pub fn take(bus: Option<&Bus>) -> VarDictionary {
    let buses = BUSES.living();
    let buses: VarArray = buses
        .iter()
        .take(ROWS)
        .map(|bus| varray![bus.id.0 as i64, path_of(bus.id).as_str()].to_variant())
        .collect();
    let automata = AUTOMATA.living();
    let shown: VarArray = automata
        .iter()
        .take(AUTOMATA_SHOWN)
        .map(|automaton| describe_automaton(automaton))
        .collect();
    let mut snapshot = vdict! { "buses" => &buses, "automata" => &shown, "automata_count" => automata.len() as i64 };
    let Some(bus) = bus else { return snapshot };
    let subscriptions = bus.list_entries(ROWS).into_iter().map(|listed| {
        let filter = Some(brief::plain(&listed.filter)).filter(|filter| !filter.is_empty());
        let filter = filter.unwrap_or_else(|| "(any key)".into());
        let label = bus.tracer.label(&listed.entry).to_message();
        let sender = Some(listed.entry.listener.sender_id())
            .filter(|from| from.is_some())
            .map(brief::object)
            .unwrap_or_default();
        varray![filter.as_str(), listed.kind, &label, sender.as_str(), listed.entry.priority]
            .to_variant()
    });
    let [services, sticky] = bus.list_values(ROWS).map(pairs);
    snapshot.set("bus", bus.id.0 as i64);
    snapshot.set("subscriptions", &subscriptions.collect::<VarArray>());
    snapshot.set("subscription_count", bus.counts().subscriptions as i64);
    snapshot.set("services", &services);
    snapshot.set("sticky", &sticky);
    snapshot.set(
        "keys",
        &bus.tracer
            .with_watch(|watch| watch.as_ref().map(|watch| watch.totals()))
            .unwrap_or_default(),
    );
    snapshot
}
