//! The libraries that files use and do not require, as they expect the program around them to have.

use crate::english::{is_among, top_name};
use crate::ruby::{Call, FileId, Index, Kind, Node};
use std::collections::{BTreeMap, BTreeSet};

/// Each feature, with the constants that it defines. Only libraries that do nothing but define are here.
const BY_CONSTANT: [(&str, &str); 33] = [
    ("active_support/all", "ActiveSupport HashWithIndifferentAccess"),
    ("active_model", "ActiveModel"),
    ("active_record", "ActiveRecord"),
    ("action_controller", "ActionController"),
    ("action_dispatch", "ActionDispatch"),
    ("action_view", "ActionView"),
    ("base64", "Base64"),
    ("benchmark", "Benchmark"),
    ("bigdecimal", "BigDecimal"),
    ("cgi", "CGI"),
    ("csv", "CSV"),
    ("date", "Date DateTime"),
    ("delegate", "Delegator SimpleDelegator"),
    ("digest", "Digest"),
    ("erb", "ERB"),
    ("forwardable", "Forwardable SingleForwardable"),
    ("i18n", "I18n"),
    ("ipaddr", "IPAddr"),
    ("json", "JSON"),
    ("logger", "Logger"),
    ("open3", "Open3"),
    ("openssl", "OpenSSL"),
    ("ostruct", "OpenStruct"),
    ("pathname", "Pathname"),
    ("securerandom", "SecureRandom"),
    ("set", "Set"),
    ("shellwords", "Shellwords"),
    ("singleton", "Singleton"),
    ("strscan", "StringScanner"),
    ("tempfile", "Tempfile"),
    ("timeout", "Timeout"),
    ("uri", "URI"),
    ("yaml", "YAML"),
];

/// Each feature, with one of Ruby's classes and methods that it adds to that.
const BY_MESSAGE: [(&str, &str, &str); 11] = [
    (
        "active_support/all",
        "String",
        "blank? present? presence camelize underscore constantize safe_constantize pluralize singularize humanize \
         titleize classify demodulize dasherize parameterize squish html_safe html_safe? strip_heredoc tableize \
         deconstantize foreign_key upcase_first starts_with? ends_with? mb_chars in? try try! to_param to_query as_json \
         acts_like? with_options in_time_zone",
    ),
    (
        "active_support/all",
        "Array",
        "extract_options! to_sentence in_groups_of index_by index_with compact_blank exclude?",
    ),
    (
        "active_support/all",
        "Hash",
        "symbolize_keys stringify_keys deep_symbolize_keys deep_stringify_keys with_indifferent_access reverse_merge \
         reverse_merge! deep_dup assert_valid_keys symbolize_keys! stringify_keys! deep_merge deep_merge! except! \
         deep_transform_keys deep_transform_values reverse_update",
    ),
    (
        "active_support/all",
        "Class",
        "class_attribute cattr_accessor cattr_reader cattr_writer mattr_accessor mattr_reader mattr_writer \
         thread_mattr_accessor thread_cattr_accessor delegate_missing_to alias_attribute attr_internal",
    ),
    ("bigdecimal/util", "String", "to_d"),
    ("json", "Hash", "to_json"),
    ("set", "Array", "to_set"),
    ("shellwords", "String", "shellescape shellsplit"),
    ("shellwords", "Array", "shelljoin"),
    ("time", "Time", "httpdate iso8601 rfc2822 xmlschema"),
    ("yaml", "Hash", "to_yaml"),
];

/// The guards need these, so they are there in the sandbox whether or not they would be under `rspec`.
const GIVEN_BY_AGENT: [(&str, &str); 4] = [
    ("tmpdir", ""),
    ("etc", "Etc"),
    ("fileutils", "FileUtils"),
    ("socket", "Addrinfo IPSocket Socket SocketError TCPServer TCPSocket UDPSocket UNIXServer UNIXSocket"),
];
/// Code often loads it only for its first request, which is too late for a stub.
const HTTP: &str = "net/http";
const DELEGATE: &str = "Class#delegate";

#[derive(Clone, Debug, Default)]
pub struct Assumed {
    pub feature: String,
    /// Its name is made from a constant's, so it is loaded only once it has been seen to bring what is missing.
    pub is_guess: bool,
    /// Constants, and methods as `Class#name`. The feature is wanted where one of them is missing.
    /// A constant that could be in several namespaces has each full name, with spaces between.
    pub signs: BTreeSet<String>,
    /// The files that name it, and do not require it.
    pub users: BTreeSet<FileId>,
}

impl Assumed {
    /// Whether no check could show that it is missing.
    pub fn is_hidden(&self) -> bool {
        GIVEN_BY_AGENT.iter().any(|(feature, _)| *feature == self.feature)
    }

    /// Whether it adds to no class but its own.
    pub fn is_inert(&self) -> bool {
        self.is_hidden() || [HTTP, "open3"].contains(&self.feature.as_str())
    }
}

/// A file that asks whether a library is there can do without it.
pub fn assumed(index: &Index) -> Vec<Assumed> {
    let mut found: BTreeMap<&str, Assumed> = BTreeMap::new();
    let mut required_anywhere = BTreeSet::new();
    for (id, file) in index.files.iter().enumerate() {
        let (mut signs, mut asked, mut required) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        file.root.walk(&mut |node| {
            signs.extend(sign(index, node));
            asked.extend(asked_after(node));
            required.extend(required_by(node));
        });
        // Many parts of Active Support bring this one with them.
        if required.iter().any(|feature| feature.starts_with("active_")) {
            signs.retain(|(_, sign)| sign != DELEGATE);
        }
        // What a method requires comes too late for a guard or a stub.
        let mut late = BTreeSet::from([HTTP]);
        let bodies = index.methods_in(id).iter().filter_map(|method| index.methods[*method].body());
        bodies.for_each(|body| body.walk(&mut |node| late.extend(required_by(node))));
        let is_lacking = |feature: &str| late.contains(feature) || !required.contains(feature);
        for (feature, sign) in signs.into_iter().filter(|(feature, _)| is_lacking(feature)) {
            let library =
                found.entry(feature).or_insert_with(|| Assumed { feature: feature.into(), ..Assumed::default() });
            library.users.insert(id);
            if !sign.rsplit('#').next().is_some_and(|name| asked.contains(top_name(name))) {
                library.signs.insert(sign);
            }
        }
        required_anywhere.extend(required);
    }
    found.retain(|_, it| !it.signs.is_empty());
    found.retain(|feature, it| !it.is_hidden() || !required_anywhere.contains(feature));
    found.values_mut().filter(|it| it.is_hidden()).for_each(|it| it.users = (0..index.files.len()).collect());
    found.into_values().chain(super::gems::taken_for_granted(index)).collect()
}

/// The library of Ruby's or of Rails' that defines a constant.
pub fn feature_of(constant: &str) -> Option<&'static str> {
    BY_CONSTANT.iter().chain(&GIVEN_BY_AGENT).find(|(_, names)| is_among(names, constant)).map(|(feature, _)| *feature)
}

pub(super) fn required_by(node: &Node) -> Option<&str> {
    node.call().filter(|call| call.name == "require")?.args.first()?.text()
}

/// The feature that a constant or a message comes from, unless the project has its own by that name.
fn sign(index: &Index, node: &Node) -> Option<(&'static str, String)> {
    // `Pathname(text)` comes with the class of that name.
    let function = node.call().filter(|it| it.receiver.is_none()).map(|it| it.name.as_str());
    let function = function.filter(|name| name.starts_with(char::is_uppercase) && index.methods_named(name).is_empty());
    if let Some(path) = node.constant().or(function).map(|path| path.trim_start_matches("::")) {
        if path.starts_with("Net::HTTP") || path == "Faraday" {
            return Some((HTTP, "Net::HTTP".into()));
        }
        let feature = feature_of(top_name(path))?;
        let is_it = |own: &String| own.strip_suffix(path).is_some_and(|it| it.is_empty() || it.ends_with("::"));
        let is_own = index.classes.keys().chain(index.constants.keys()).any(is_it);
        return (!is_own).then(|| (feature, top_name(path).to_owned()));
    }
    let call = node.call()?;
    match (call.receiver.as_ref().and_then(Node::constant).map(top_name), call.name.as_str()) {
        (Some("Time"), "parse" | "strptime" | "iso8601") => return Some(("time", "Time#httpdate".into())),
        // A plugin may have made a module of that name for its own classes.
        (Some("ActiveSupport"), "on_load") if call.args.first().and_then(Node::text) == Some("active_record") => {
            return Some(("active_record", "ActiveRecord::Base".into()));
        }
        (None, "delegate") if has_target(call) && index.methods_named(&call.name).is_empty() => {
            return Some(("active_support/all", DELEGATE.into()));
        }
        (Some("Dir"), "mktmpdir" | "tmpdir") => return Some(("tmpdir", call.name.clone())),
        _ => {}
    }
    let (feature, class, _) = BY_MESSAGE.iter().find(|(.., names)| is_among(names, &call.name))?;
    index.methods_named(&call.name).is_empty().then(|| (*feature, format!("{class}#{}", call.name)))
}

/// Forwardable has a `delegate` too, which takes no names before its hash.
fn has_target(call: &Call) -> bool {
    matches!(&call.args[..], [_, .., last] if matches!(last.kind, Kind::Hash(_)))
}

pub(super) fn asked_after(node: &Node) -> Option<&str> {
    match &node.kind {
        Kind::Defined(inner) => inner.bare().constant().map(top_name),
        Kind::Call(call) if matches!(call.name.as_str(), "respond_to?" | "const_defined?" | "method_defined?") => {
            call.args.first()?.text().map(top_name)
        }
        _ => None,
    }
}
