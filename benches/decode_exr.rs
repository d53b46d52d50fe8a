//! Prints how many milliseconds the `exr` crate alone takes to decode a file, as the measure for loading it into a slot.

fn main() -> anyhow::Result<()> {
    let path = std::env::args()
        .nth(1)
        .filter(|word| !word.starts_with('-'));
    let path = path.ok_or(anyhow::anyhow!("give an EXR file; scripts/bench does"))?;
    let mut times = Vec::new();
    for _ in 0..3 {
        let start = std::time::Instant::now();
        std::hint::black_box(exr::prelude::read_first_flat_layer_from_file(&path)?);
        times.push(start.elapsed());
    }
    times.sort();
    println!("{}", times[1].as_millis());
    Ok(())
}
