//! Objects of well-known libraries that `new` alone does not give, written as people write them.

use crate::code::{Arg, Call, Expr};
use crate::english::is_among;
use crate::search::prepared::Prepared;
use std::sync::LazyLock;

/// Stands for the text in a form that parses one.
const MARKUP: &str = "<item>12</item>";
const OF_NODES: &str = "css at_css xpath at_xpath inner_html inner_text node_name element? text? element_children \
    attribute_nodes to_html add_child add_next_sibling remove_attribute has_attribute? get_attribute next_element";

pub struct Specimen {
    /// The class, then any that it stands for too.
    pub classes: &'static str,
    pub noun: &'static str,
    /// Messages that hardly any other object answers.
    pub signs: &'static str,
    /// The names that only such an object goes by.
    pub names: &'static str,
    /// The most usual is first.
    pub forms: Vec<Expr>,
}

static ALL: LazyLock<Vec<Specimen>> = LazyLock::new(|| [secrets(), markup(), others()].into_iter().flatten().collect());

fn specimen(classes: &'static str, noun: &'static str, forms: impl Into<Vec<Expr>>) -> Specimen {
    Specimen { classes, noun, signs: "", names: "", forms: forms.into() }
}

fn made(class: &str, message: &str, text: &str) -> Expr {
    Expr::constant(class).send(message, [Expr::str(text)])
}

/// A longer key would take most of an example's time.
fn rsa() -> Expr {
    Expr::constant("OpenSSL::PKey::RSA").send("new", [Expr::Int(1024)])
}

fn certificate(last_year: i64) -> Expr {
    let (name, year) = (made("OpenSSL::X509::Name", "parse", "/CN=example.com"), |it| {
        Expr::constant("Time").send("utc", [it, 1, 1].map(Expr::Int))
    });
    let key = made("OpenSSL::PKey::EC", "generate", "prime256v1");
    let calls = [
        ("subject=", vec![name.clone()]),
        ("issuer=", vec![name]),
        ("not_before=", vec![year(2020)]),
        ("not_after=", vec![year(last_year)]),
        ("public_key=", vec![key.clone()]),
        ("sign", vec![key, Expr::str("SHA256")]),
    ];
    let calls = calls.map(|(name, args)| Call::new(None, name, args.into_iter().map(Arg::positional).collect()));
    Prepared { object: Expr::constant("OpenSSL::X509::Certificate").send("new", []), calls: calls.into() }
        .expr("Certificate")
}

fn secrets() -> Vec<Specimen> {
    let rsa = rsa();
    let curves = ["prime256v1", "secp384r1", "secp521r1", "secp256k1"];
    vec![
        Specimen {
            signs: "public_encrypt private_decrypt private_encrypt sign_pss verify_pss dmp1 iqmp",
            names: "private_key public_key signing_key rsa_key rsa pkey",
            ..specimen(
                "OpenSSL::PKey::RSA OpenSSL::PKey::PKey",
                "an RSA key",
                [rsa.clone(), rsa.send("public_key", [])],
            )
        },
        Specimen {
            signs: "dsa_sign_asn1 dsa_verify_asn1 dh_compute_key",
            names: "ec_key pkey",
            ..specimen("OpenSSL::PKey::EC", "an EC key", curves.map(|it| made("OpenSSL::PKey::EC", "generate", it)))
        },
        Specimen {
            signs: "digest_length block_length",
            ..specimen("OpenSSL::Digest", "a digest", ["SHA256", "SHA512"].map(|it| made("OpenSSL::Digest", "new", it)))
        },
        Specimen {
            signs: "random_iv random_key iv_len key_len",
            ..specimen("OpenSSL::Cipher", "a cipher", [made("OpenSSL::Cipher", "new", "aes-256-cbc")])
        },
        Specimen {
            signs: "not_after not_before",
            ..specimen("OpenSSL::X509::Certificate", "a certificate", [2099, 2021].map(certificate))
        },
        specimen("OpenSSL::BN", "a big number", [made("OpenSSL::BN", "new", "65537")]),
        specimen("OpenSSL::X509::Name", "a name", [made("OpenSSL::X509::Name", "parse", "/CN=example.com")]),
    ]
}

fn markup() -> Vec<Specimen> {
    let (xml, rexml) = (made("Nokogiri::XML", "parse", MARKUP), made("REXML::Document", "new", MARKUP));
    let root = xml.clone().send("root", []);
    let page = made("Nokogiri::HTML", "parse", MARKUP);
    vec![
        Specimen {
            signs: OF_NODES,
            ..specimen("Nokogiri::XML::Element Nokogiri::XML::Node", "an element", [root.clone()])
        },
        Specimen {
            signs: "remove_namespaces! create_element",
            ..specimen("Nokogiri::XML::Document", "a document", [xml])
        },
        specimen("Nokogiri::HTML::Document Nokogiri::HTML4::Document", "a page", [page]),
        specimen(
            "Nokogiri::HTML::DocumentFragment Nokogiri::XML::DocumentFragment",
            "a fragment",
            [made("Nokogiri::HTML", "fragment", MARKUP)],
        ),
        specimen("Nokogiri::XML::NodeSet", "a set of nodes", [root.clone().send("children", [])]),
        specimen("Nokogiri::XML::Text", "a text node", [root.send("child", [])]),
        Specimen {
            signs: "each_element add_element get_elements has_elements? add_attribute first_element get_text",
            ..specimen("REXML::Element", "an element", [rexml.clone().send("root", [])])
        },
        specimen("REXML::Document", "a document", [rexml]),
    ]
}

fn others() -> Vec<Specimen> {
    let addresses = ["192.0.2.1", "2001:db8::1", "10.0.0.0/8"].map(|it| made("IPAddr", "new", it));
    let fields = [("from", "ada@example.com"), ("to", "grace@example.com"), ("subject", "Hello"), ("body", "Hi")];
    let fields = fields.map(|(name, text)| Arg::keyword(name, Expr::str(text)));
    let spans = [(30, "days"), (1, "day"), (1, "hour"), (5, "minutes"), (1, "year")];
    let spans = spans.map(|(count, unit)| Expr::Int(count).send(unit, []));
    vec![
        Specimen { signs: "ipv4? ipv6? hton ipv4_mapped?", ..specimen("IPAddr", "an IP address", addresses) },
        Specimen {
            signs: "text_part html_part multipart? message_id header_fields",
            ..specimen(
                "Mail::Message",
                "a mail",
                [Call::new(Some(Expr::constant("Mail")), "new", fields.into()).into()],
            )
        },
        specimen(
            "Net::HTTP::Get Net::HTTPRequest Net::HTTPGenericRequest",
            "a request",
            [made("Net::HTTP::Get", "new", "/docs")],
        ),
        specimen("ActiveSupport::Duration", "30 days", spans),
        specimen(
            "Encoding",
            "an encoding",
            [made("Encoding", "find", "UTF-8"), made("Encoding", "find", "ISO-8859-1")],
        ),
        specimen(
            "SystemCallError",
            "a system error",
            ["Errno::ENOENT", "Errno::EACCES"].map(|it| made(it, "new", "notes.txt")),
        ),
        specimen("SystemExit", "an exit", [0, 1].map(|it| Expr::constant("SystemExit").send("new", [Expr::Int(it)]))),
        specimen("SignalException", "a signal", [made("SignalException", "new", "TERM")]),
        specimen("Complex", "a complex number", [Expr::constant("Complex").send("rect", [Expr::Int(1), Expr::Int(2)])]),
    ]
}

impl Specimen {
    pub fn all() -> &'static [Specimen] {
        &ALL
    }

    pub fn for_class(class: &str) -> Option<&'static Specimen> {
        ALL.iter().find(|it| is_among(it.classes, class.trim_start_matches("::")))
    }

    /// The one that the value is a form of, whatever markup it has.
    pub fn of(value: &Expr) -> Option<&'static Specimen> {
        value.call().filter(|call| call.block.is_none() || call.name == "tap")?;
        ALL.iter().find(|it| it.forms.iter().any(|form| is_form(form, value)))
    }

    /// Whether the call makes a key of a size that no one uses.
    pub fn is_odd_key(call: &Call) -> bool {
        let is_key = matches!(&call.receiver, Some(Expr::Const(class)) if class.starts_with("OpenSSL::PKey::"));
        is_key && matches!(call.args.first().map(|it| &it.value), Some(Expr::Int(bits)) if ![1024, 2048].contains(bits))
    }

    pub fn class(&self) -> &'static str {
        self.classes.split(' ').next().unwrap_or_default()
    }

    pub fn has_markup(&self) -> bool {
        self.forms[0].any(&|part| part.text() == Some(MARKUP))
    }

    /// The text of one that has markup.
    pub fn markup_in(value: &Expr) -> Option<&str> {
        Self::of(value).filter(|it| it.has_markup())?;
        std::iter::successors(value.call(), |call| call.receiver.as_ref()?.call()).last()?.args[0].value.text()
    }

    /// The value with other markup.
    pub fn with_markup(value: &Expr, text: &str) -> Expr {
        let mut changed = value.clone();
        changed.rewrite(&mut |part| {
            if let Expr::Str(own) = part {
                *own = text.to_owned();
            }
        });
        changed
    }
}

fn is_form(form: &Expr, value: &Expr) -> bool {
    match (form, value) {
        (Expr::Str(text), Expr::Str(_)) if text == MARKUP => true,
        (Expr::Call(own), _) if own.block.is_some() => form == value,
        (Expr::Call(own), Expr::Call(other)) if own.name == other.name && own.args.len() == other.args.len() => {
            own.receiver.as_ref().zip(other.receiver.as_ref()).is_some_and(|(own, other)| is_form(own, other))
                && own.args.iter().zip(&other.args).all(|(own, other)| is_form(&own.value, &other.value))
        }
        _ => form == value,
    }
}
