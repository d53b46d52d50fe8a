pub fn run(_: Option<&std::path::Path>, _: &[String]) -> anyhow::Result<()> {
    Ok(())
}
