//! Checks a ledger against a seal: `check KEY.pub SEAL $(find STORE/log -name '*.jsonl')`.

use std::error::Error;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [key, seal, names @ ..] = &args[..] else {
        return Err("usage: check KEY.pub SEAL SEGMENT...".into());
    };
    let trusted: holo_verify::TrustedKeys = fs::read_to_string(key)?.parse()?;
    let contents = names.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let files = names.iter().zip(&contents).map(|(name, bytes)| (name.as_str(), bytes.as_slice()));

    let sealed = holo_verify::sealed(files, &fs::read(seal)?, &trusted)?;
    let (entries, signer) = (sealed.report.entries, sealed.signer.id());
    println!("{entries} entries verify, and hold all that {signer} sealed at {}", sealed.seal.time);
    Ok(())
}
