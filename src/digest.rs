//! Digests that tell whether something has changed.

/// Twelve hexadecimal digits for a sequence of parts. Lock files hold these, so the method is fixed.
pub fn short(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part.as_ref());
    }
    hasher.finalize().to_hex()[..12].to_owned()
}
