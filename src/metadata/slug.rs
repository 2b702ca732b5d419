//! The names of metadata files.

use crate::digest;

/// File systems allow 255 bytes.
const LONGEST: usize = 200;

/// `app/services/payment.rb` gives `app_services_payment`.
pub fn slug(source_file: &str) -> String {
    let stem = source_file.strip_suffix(".rb").unwrap_or(source_file).trim_start_matches(['/', '.']);
    let slug = stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
    if slug.len() <= LONGEST {
        return slug;
    }
    let cut = (0..=LONGEST).rfind(|&cut| slug.is_char_boundary(cut)).unwrap_or(0);
    format!("{}-{}", &slug[..cut], digest::short([source_file]))
}

/// The slug of a source whose plain one belongs to another.
pub fn distinct_slug(source_file: &str) -> String {
    format!("{}-{}", slug(source_file), digest::short([source_file]))
}
