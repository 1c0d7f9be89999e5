//! `PubSubBroker`: runs actions for a broadcast according to the sender's type.

mod action;
mod files;
mod rule;
mod sender_type;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use godot::builtin::{GString, StringName, VarDictionary, Variant};
use godot::global::Error;
use parking_lot::Mutex;
use pubsub_core::rules::RuleBook;

use crate::bus::{self, Bus, Event, Lease};
use crate::error::{Outcome, nothing, refuse};
use crate::ffi::{self, Class, NativeClass, ObjectId, Origin, Parameter, Type, name};
use crate::value::key::Key;
use crate::value::read::{self, Fields};
use crate::value::script;
use action::Action;
use rule::{Draft, Rule};
use sender_type::SenderType;

#[derive(Default)]
pub struct Broker {
    rules: Mutex<RuleBook<SenderType, Rule>>,
    /// The bus, and the filter with which to listen there. None once replaced.
    home: Mutex<Option<(Weak<Bus>, Vec<u32>)>>,
    /// Its latest entry in the bus's table. It runs while that is there.
    entry: AtomicU64,
}

impl Broker {
    pub fn new(bus: &Arc<Bus>, filter: &GString) -> (Variant, Arc<Self>) {
        let (object, broker) = ffi::instantiate::<Self>();
        *broker.home.lock() = Some((Arc::downgrade(bus), ffi::code_points(filter).to_vec()));
        (object, broker)
    }

    /// Stops for good.
    pub fn retire(&self) {
        self.stop();
        self.clear();
        *self.home.lock() = None;
    }

    fn home(&self) -> Option<(Arc<Bus>, Vec<u32>)> {
        self.home.lock().as_ref().and_then(|(bus, filter)| Some((bus.upgrade()?, filter.clone())))
    }

    fn start(self: &Arc<Self>) -> Outcome<()> {
        let Some((bus, filter)) = self.home() else {
            return refuse(
                "this broker was replaced, or its bus was freed; use the bus's get_broker().",
            );
        };
        if !self.is_running() {
            let former = self.entry.swap(bus.add_broker(&filter, self.clone())?, Relaxed);
            // Another thread may have started it meanwhile.
            bus.remove(former);
        }
        Ok(())
    }

    fn stop(&self) {
        self.home().map(|(bus, _)| bus.remove(self.entry.load(Relaxed)));
    }

    fn is_running(&self) -> bool {
        self.home().is_some_and(|(bus, _)| bus.has_entry(self.entry.load(Relaxed)))
    }

    fn clear(&self) {
        let _removed = self.rules.lock().remove_where(|_| true);
    }

    fn register(
        &self,
        sender_type: &Variant,
        title: &Variant,
        action: &Variant,
        options: &[&Variant],
    ) -> Outcome<u64> {
        let (sender_type, title) = (sender_type.clone(), read::text("title", title)?);
        let (action, options) = (action.clone(), Fields::options(&rule::OPTIONS, options)?);
        let draft =
            Draft::new(&sender_type::read("type", &sender_type)?, &title, &options, || {
                Action::read(&action)
            })?;
        let mut rules = self.rules.lock();
        let id = draft.add_to(&mut rules, None);
        // Rules whose objects are freed go at each doubling, even if their title is never sent again.
        let dead = rules.count().is_power_of_two().then(|| rules.remove_where(Rule::is_dead));
        drop(rules);
        drop(dead);
        Ok(id)
    }

    fn unregister(&self, id: u64) -> bool {
        let removed = self.rules.lock().remove(id);
        removed.is_some()
    }

    /// Replaces the rules that came from a file.
    fn load(&self, path: &Variant, read_rules: fn(&GString) -> Outcome<Vec<Draft>>) -> Outcome {
        let path = script::resolve(&read::text("path", path)?);
        let drafts = read_rules(&path)
            .map_err(|refusal| refusal.or_answering(Error::ERR_INVALID_DATA).within(&path))?;
        let source: Arc<str> = path.to_string().into();
        let mut rules = self.rules.lock();
        let former = rules.remove_where(|rule| rule.source.as_ref() == Some(&source));
        for draft in drafts {
            draft.add_to(&mut rules, Some(source.clone()));
        }
        drop(rules);
        drop(former);
        Ok(Variant::from(Error::OK))
    }

    /// Runs the rules for an event, and tells whether any ran.
    pub fn react<'e>(
        &self,
        event: &'e Event,
        broadcast: impl Fn() -> &'e Lease,
        is_running: impl Fn() -> bool,
    ) -> bool {
        let (Some(own_type), Ok(title)) = (SenderType::of(event.from), Key::read("", event.key))
        else {
            return false;
        };
        let chain = self.rules.lock().chain(title.words(), &own_type, || own_type.lineage());
        let Some(chain) = chain else { return false };
        let sender = event.from.to_variant();
        let applying = chain.select(|rule| {
            if rule.value.is_dead() {
                self.unregister(rule.id);
            }
            rule.is_live() && rule.value.applies_to(&sender)
        });
        let mut has_run = false;
        for rule in applying.filter(|rule| rule.is_live()) {
            if event.is_stopped() || !is_running() || !event.from.exists() {
                break;
            }
            has_run = true;
            if let Err(problem) = rule.value.action.run(&sender, broadcast().object()) {
                let source = rule
                    .value
                    .source
                    .as_ref()
                    .map_or_else(String::new, |source| format!(" from {source}"));
                bus::report(event, format!("the broker's rule {}{source}: {problem}", rule.id));
            }
        }
        has_run
    }
}

impl NativeClass for Broker {
    const ORIGIN: Origin = Origin::Library;

    fn class_name() -> &'static StringName {
        name!("PubSubBroker")
    }

    fn base_class() -> &'static StringName {
        name!("RefCounted")
    }

    fn declare(class: &Class<Self>) {
        class.method("start", [], Type::Void, |broker, _| broker.start().map(nothing));
        class.method("stop", [], Type::Void, |broker, _| Ok(nothing(broker.stop())));
        class.method("is_running", [], Type::Bool, |broker, _| {
            Ok(Variant::from(broker.is_running()))
        });
        class.method("clear", [], Type::Void, |broker, _| Ok(nothing(broker.clear())));
        let [sender_type, title, action] = ["type", "title", "action"].map(Parameter::any);
        let options = Parameter::new("options", Type::Dictionary).or(VarDictionary::new());
        class.method(
            "register",
            [sender_type, title, action, options],
            Type::Int,
            |broker, args| {
                broker
                    .register(&args[0], &args[1], &args[2], args.given_from(3))
                    .map(|id| Variant::from(id as i64))
            },
        );
        class.method(
            "unregister",
            [Parameter::new("rule_id", Type::Int)],
            Type::Bool,
            |broker, args| {
                Ok(Variant::from(broker.unregister(read::int("rule_id", &args[0])? as u64)))
            },
        );
        let path = || Parameter::new("path", Type::String);
        class.method("load_rules", [path()], Type::Error, |broker, args| {
            broker.load(&args[0], files::read_json)
        });
        class.method("load_script", [path()], Type::Error, |broker, args| {
            broker.load(&args[0], files::read_script)
        });
    }

    fn create(_id: ObjectId) -> Arc<Self> {
        Arc::default()
    }
}
