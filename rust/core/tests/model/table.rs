use proptest::prelude::*;
use proptest::sample::{Index, select};
use pubsub_core::key::{NOT_TEXT, from_text};
use pubsub_core::shelf::WHOLE;
use pubsub_core::table::{Filter, Id, Identity, Listener, Query, Recent, Route, Space, Table, Who};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Fake {
    identity: Identity,
    owner: u64,
    sender: u64,
}

impl Listener for Fake {
    fn identity(&self) -> Identity {
        self.identity
    }

    fn owner(&self) -> u64 {
        self.owner
    }

    fn sender(&self) -> u64 {
        self.sender
    }

    fn holds_values(&self) -> bool {
        self.owner == 3
    }
}

/// `""` is everything, a text with a wildcard is a pattern, and `"#"` is a key that is no text.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place(Space, &'static str);

fn words(text: &str) -> Vec<u32> {
    if text == "#" { vec![NOT_TEXT, 1] } else { from_text(text) }
}

impl Place {
    fn is_pattern(self) -> bool {
        self.1.contains(['*', '|'])
    }

    fn with_filter<R>(self, action: impl FnOnce(Filter) -> R) -> R {
        let words = words(self.1);
        action(match self.1 {
            "" => Filter::Everything,
            _ if self.is_pattern() => Filter::Pattern(&words),
            _ => Filter::Exact(&words),
        })
    }

    fn hears(self, event: Place) -> bool {
        let fits = if self.is_pattern() {
            event.1 != "#" && crate::naive_pattern::matches(self.1, event.1)
        } else {
            self.1 == event.1
        };
        self.0 == event.0 && (self.1.is_empty() || fits)
    }
}

#[derive(Clone, Debug)]
enum Operation {
    Insert(Place, i64, Fake),
    Remove(Index),
    Route(Place, u64),
    Select(Who, Option<Place>, u64),
    FindDead(u64),
    Clear,
}

fn operation() -> impl Strategy<Value = Operation> {
    let space = || prop_oneof![4 => Just(Space::Ordinary), 1 => Just(Space::Instant)];
    let key = || {
        (space(), select(&["", "a", "ab", "ba", "#"][..]))
            .prop_map(|(space, key)| Place(space, key))
    };
    let pattern = || {
        select(&["*", "a*", "*a", "ab|ba", "*b*"][..]).prop_map(|text| Place(Space::Ordinary, text))
    };
    let place = || prop_oneof![key(), pattern()];
    let identity = || {
        (prop_oneof![3 => Just(1), 1 => 0..3u64], 0..2u32, 0..2u32)
            .prop_map(|(object, function, form)| Identity { object, function, form })
    };
    let fake = (identity(), 0..4u64, 0..3u64).prop_map(|(identity, owner, sender)| Fake {
        identity,
        owner,
        sender,
    });
    let who = prop_oneof![
        (1..4u64).prop_map(Who::Object),
        identity().prop_map(Who::Function),
        identity().prop_map(Who::Form)
    ];
    prop_oneof![
        40 => (place(), -1..2i64, fake).prop_map(|(place, priority, fake)| Operation::Insert(place, priority, fake)),
        20 => any::<Index>().prop_map(Operation::Remove),
        30 => (key(), 0..3u64).prop_map(|(key, sender)| Operation::Route(key, sender)),
        15 => (who, prop::option::of(place()), 0..3u64).prop_map(|(who, place, sender)| Operation::Select(who, place, sender)),
        3 => (0..4u64).prop_map(Operation::FindDead),
        1 => Just(Operation::Clear),
    ]
}

/// The model is a list of these, oldest first.
struct Row {
    id: Id,
    place: Place,
    priority: i64,
    fake: Fake,
}

fn belongs_to(who: Who, fake: &Fake) -> bool {
    match who {
        Who::Object(object) => fake.identity.object == object || fake.owner == object,
        Who::Function(identity) => {
            fake.identity == Identity { form: fake.identity.form, ..identity }
        }
        Who::Form(identity) => fake.identity == identity,
    }
}

fn sorted(mut ids: Vec<Id>) -> Vec<Id> {
    ids.sort_unstable();
    ids
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn behaves_as_a_list_does(operations in prop::collection::vec(operation(), 0..300)) {
        let (mut table, mut rows, mut last_id) = (Table::default(), Vec::<Row>::new(), 0);
        let (mut frozen, mut recent) = (Vec::new(), Recent::EMPTY);
        for operation in operations {
            let ids_where = |is_it: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| is_it(row)).map(|row| row.id).collect::<Vec<_>>();
            match operation {
                Operation::Insert(place, priority, fake) => {
                    let twin = place.with_filter(|filter| table.twin_of(place.0, filter, &fake, |_| true));
                    prop_assert_eq!(Vec::from_iter(twin), ids_where(&|row| row.place == place && row.fake == fake));
                    if twin.is_none() {
                        let id = place.with_filter(|filter| table.insert(place.0, filter, priority, fake));
                        prop_assert!(id > std::mem::replace(&mut last_id, id));
                        rows.push(Row { id, place, priority, fake });
                    }
                }
                Operation::Remove(_) if rows.is_empty() => {}
                Operation::Remove(index) => {
                    let id = rows.remove(index.index(rows.len())).id;
                    prop_assert!(table.remove(id).is_some() && table.remove(id).is_none());
                }
                Operation::Route(key, sender) => {
                    let mut route = Route::default();
                    table.route(key.0, &words(key.1), sender, &mut route);
                    let mut hearing: Vec<_> = rows.iter().filter(|row| row.place.hears(key) && [0, sender].contains(&row.fake.sender)).collect();
                    hearing.sort_by_key(|row| -row.priority);
                    let expected: Vec<_> = hearing.iter().map(|row| row.id).collect();
                    let query = Query { table: 1, revision: table.revision().get(), space: key.0, sender };
                    let remembered = recent.find(query, &words(key.1)).or_else(|| {
                        let mut again = Route::default();
                        table.route(key.0, &words(key.1), sender, &mut again);
                        recent.keep(query, &words(key.1), &mut again)
                    });
                    let may_be_kept = !hearing.iter().any(|row| row.fake.holds_values());
                    let remembered = remembered.map(|route| route.in_order().map(|entry| entry.id).collect());
                    prop_assert_eq!(remembered, may_be_kept.then(|| expected.clone()));
                    frozen.push((route, expected));
                }
                Operation::Select(who, place, sender) => {
                    let mut found = Vec::new();
                    match place {
                        Some(place) => place.with_filter(|filter| table.select(who, Some((place.0, filter)), sender, |entry| found.push(entry.id))),
                        None => table.select(who, None, sender, |entry| found.push(entry.id)),
                    }
                    prop_assert_eq!(sorted(found), ids_where(&|row| belongs_to(who, &row.fake) && [0, row.fake.sender].contains(&sender) && place.is_none_or(|place| place == row.place)));
                }
                Operation::FindDead(owner) => {
                    let dead = table.find_dead(WHOLE, |fake, _| fake.owner == owner);
                    prop_assert_eq!(sorted(dead), ids_where(&|row| row.fake.owner == owner));
                }
                Operation::Clear => prop_assert_eq!(table.take_all().len(), std::mem::take(&mut rows).len()),
            }
            prop_assert_eq!(table.count(), rows.len());
        }
        // Looked at last, because later changes must show in a route only as dead entries.
        for (route, expected) in frozen {
            prop_assert_eq!(&route.in_order().map(|entry| entry.id).collect::<Vec<_>>(), &expected);
            let picked = (0..route.count()).filter_map(|number| route.pick(number)).map(|entry| entry.id);
            prop_assert_eq!(sorted(picked.collect()), sorted(expected));
            prop_assert!(route.in_order().all(|entry| entry.is_live() == rows.iter().any(|row| row.id == entry.id)));
        }
    }
}

#[test]
fn a_removed_entry_is_referred_to_by_nothing_else() {
    let (mut table, key) = (Table::default(), from_text("key"));
    let fake = |owner| Fake { identity: Identity::default(), owner, sender: 0 };
    let ids =
        [1, 2].map(|owner| table.insert(Space::Ordinary, Filter::Pattern(&key), 0, fake(owner)));
    table.route(Space::Ordinary, &key, 0, &mut Route::default());
    assert_eq!(table.remove(ids[0]).as_ref().map(std::sync::Arc::strong_count), Some(1));
}
