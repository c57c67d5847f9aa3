//! Points and scores as GTP controllers read them.

use super::replay::PASS;

/// Writes points in capitals, as controllers write them.
pub fn vertices(names: &[impl AsRef<str>]) -> String {
    let spell = |name: &str| if name == PASS { name.into() } else { name.to_ascii_uppercase() };
    names.iter().map(|name| spell(name.as_ref())).collect::<Vec<_>>().join(" ")
}

/// Writes Black's lead as a result, such as `W+7.5`.
pub fn result(lead: f32) -> String {
    if lead == 0.0 { "0".into() } else { format!("{}+{}", if lead > 0.0 { 'B' } else { 'W' }, lead.abs()) }
}
