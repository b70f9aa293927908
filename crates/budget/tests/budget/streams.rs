//! Streams, to any depth.

use holo_budget::{Pack, Partition, Status, Stream};

use super::*;

fn streams() -> impl Strategy<Value = Vec<Stream>> {
    let one = || {
        (items(), vec(items(), 0..3), 0..3).prop_map(|(like, items, doubt)| Stream {
            meta: like.meta,
            model_confidence: if doubt == 0 { like.model_confidence } else { Fraction::ONE },
            stakes: like.stakes,
            ..Stream::new(like.id, items)
        })
    };
    let tree = one().prop_recursive(4, 20, 3, move |inner| {
        (one(), vec(inner, 0..3)).prop_map(|(stream, streams)| Stream { streams, ..stream })
    });
    vec(tree, 0..4)
}

/// The closure, spelled out with nothing but `evaluate`.
fn by_hand(
    kernel: &mut Kernel,
    streams: &[Stream],
    at: &str,
    split: bool,
) -> Vec<Outcome<'static>> {
    let mut outcomes = Vec::new();
    for stream in streams {
        let verdict = judge(kernel, &stream.to_item(), at);
        let granted = verdict.status() == Status::ModelHandled;
        outcomes.push(verdict);
        if granted {
            let inside = if split { format!("{at}/{}", stream.id) } else { at.into() };
            outcomes.extend(stream.items.iter().map(|item| judge(kernel, item, &inside)));
            outcomes.extend(by_hand(kernel, &stream.streams, &inside, split));
        }
    }
    outcomes
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_stream_is_judged_exactly_as_an_item(streams in streams(), split: bool) {
        let pack = Pack::naive();
        let (mut kernel, mut twin) = (Kernel::in_memory(&pack), Kernel::in_memory(&pack));
        let partition = if split { Partition::PerStream } else { Partition::Shared };
        let Ok(visits) = kernel.closure(&streams, Frame::new(&Scope::new("r"), 3), partition);
        let mut outcomes = Vec::new();
        for visit in visits {
            outcomes.push(visit.verdict);
            outcomes.extend(visit.grant.into_iter().flat_map(|grant| grant.items.outcomes));
        }
        prop_assert_eq!(outcomes, by_hand(&mut twin, &streams, "r", split));
        prop_assert_eq!((kernel.store, kernel.transport), (twin.store, twin.transport));
    }

    #[test]
    fn supervising_counts_what_was_delivered(items in vec(items(), 0..20)) {
        let pack = Pack::naive();
        let mut kernel = Kernel::in_memory(&pack);
        let Ok(stream) = kernel.supervise(&items, Frame::new(&Scope::default(), 3));
        prop_assert!(stream.outcomes.iter().map(|outcome| &outcome.id).eq(items.iter().map(|item| &item.id)));
        let escalated = stream.outcomes.iter().filter(|outcome| outcome.status() == Status::Escalated);
        prop_assert_eq!(escalated.count(), kernel.transport.len());
    }

    #[test]
    fn distinct_names_are_distinct_children(one in "[%/2F5]{0,3}", other in "[%/2F5]{0,3}") {
        let root = Scope::default();
        prop_assert_eq!(root.child(&one).chain().count(), 2);
        prop_assert_eq!(root.child(&one) == root.child(&other), one == other);
    }
}

#[test]
fn a_ceiling_reaches_down_a_thousand_levels_and_no_further_than_its_stream() {
    let leaf = |ceiling: &str| Stream {
        effort_ceiling: Some(ceiling.into()),
        ..Stream::new("leaf", vec![item("work", 100, 100)])
    };
    let wrap = |inner, _| Stream { streams: vec![inner], ..Stream::new("level", Vec::new()) };
    let deep = Stream { effort_ceiling: Some("low".into()), ..(0..1000).fold(leaf("high"), wrap) };
    let (pack, streams) = (Pack::naive(), [deep, leaf("high")]);
    let scope = Scope::default();
    let Ok(visits) =
        Kernel::in_memory(&pack).closure(&streams, Frame::new(&scope, 3), Partition::Shared);
    let seen = [&visits[1000], &visits[1001]].map(|visit| {
        let work = &visit.grant.as_ref().unwrap().items.outcomes[0];
        (visit.depth, &*work.spend.as_ref().unwrap().effort)
    });
    assert_eq!(seen, [(1000, "low"), (0, "high")]);
    assert_eq!(streams[1].to_item().payload, "<stream leaf: 1 item(s)>");
}
