//! Syncing a few new entries.

pub(crate) fn run(_holo: &std::path::Path, _entries: usize) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
