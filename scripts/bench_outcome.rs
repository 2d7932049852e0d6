//! The Rust side of bench_clients.py. Given a census, and positions on standard input, it prints the seconds that
//! their outcomes took, and those outcomes.

use std::error::Error;
use std::time::Instant;

use chomp_census::{Position, Tablebase};

fn main() -> Result<(), Box<dyn Error>> {
    let tablebase = Tablebase::open(std::env::args_os().nth(1).ok_or("name a census")?)?;
    let text = std::io::read_to_string(std::io::stdin())?;
    let positions = text.lines().map(str::parse).collect::<Result<Vec<Position>, _>>()?;
    let started = Instant::now();
    let outcomes = positions.iter().map(|position| tablebase.outcome(position)).collect::<Result<Vec<_>, _>>()?;
    let seconds = started.elapsed().as_secs_f64();
    println!("{seconds} {}", outcomes.iter().map(ToString::to_string).collect::<String>());
    Ok(())
}
