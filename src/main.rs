//! The `advc` command.

fn main() {}
