//! The budget kernel on one core.

pub(crate) fn run(_items: usize) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
