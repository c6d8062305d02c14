//! Prints the C header of the crate in the folder given.

use std::{env, error::Error, io, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: c-header CRATE")?);
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(folder.join("cbindgen.toml"))?)
        .with_src(folder.join("src/lib.rs"))
        .generate()?
        .write(io::stdout());
    Ok(())
}
