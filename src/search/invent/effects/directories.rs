//! What the system answers when it is asked to look up a host, an account or its terminal.

use super::Callers;
use super::answers::double;
use crate::code::Expr;
use crate::search::stubs::named;

/// One for examples, which stands for a public one, a private one, the machine's own, and one of IPv6.
const ADDRESSES: [&str; 4] = ["203.0.113.10", "10.0.0.5", "127.0.0.1", "2001:db8::1"];
const HOST: &str = "www.example.com";

impl Callers<'_> {
    pub(super) fn looked_up(&self, owner: &str, name: &str) -> Option<Vec<Expr>> {
        let addresses = ADDRESSES.into_iter().map(Expr::str);
        let infos = ADDRESSES.into_iter().map(|address| self.address_info(address));
        let listed = |item: Expr| Expr::Array(vec![item]);
        let (none, raising) = (Expr::Array(Vec::new()), |error| Expr::function("raise", [Expr::constant(error)]));
        Some(match (owner, name) {
            ("Resolv", "getaddress") => addresses.chain([raising("Resolv::ResolvError")]).collect(),
            ("Resolv", "getaddresses") => addresses.map(listed).chain([none]).collect(),
            ("Resolv", "getname") => vec![Expr::str(HOST), raising("Resolv::ResolvError")],
            ("Resolv", "getnames") => vec![listed(Expr::str(HOST)), none],
            ("IPSocket", "getaddress") => addresses.chain([raising("SocketError")]).collect(),
            ("Addrinfo", "getaddrinfo") => infos.map(listed).chain([none, raising("SocketError")]).collect(),
            ("Addrinfo", _) => infos.chain([raising("SocketError")]).collect(),
            ("Etc", "getpwuid" | "getpwnam") => vec![self.account("user", "Etc::Passwd"), raising("ArgumentError")],
            ("Etc", "getgrgid" | "getgrnam") => vec![self.account("group", "Etc::Group"), raising("ArgumentError")],
            ("IO", "console") => {
                let size = ("winsize", Expr::Array(vec![Expr::Int(24), Expr::Int(80)]));
                vec![self.with_those_asked("console", "IO", [size].into_iter()), Expr::Nil]
            }
            _ => return None,
        })
    }

    fn address_info(&self, address: &str) -> Expr {
        let kinds = [
            ("ipv4?", !address.contains(':')),
            ("ipv6?", address.contains(':')),
            ("ipv4_private?", address == ADDRESSES[1]),
            ("ipv4_loopback?", address == ADDRESSES[2]),
        ];
        let answers = kinds.into_iter().map(|(name, is_so)| (name, Expr::Bool(is_so)));
        self.with_those_asked("address", "Addrinfo", answers.chain([("ip_address", Expr::str(address))]))
    }

    fn with_those_asked<'n>(&self, label: &str, class: &str, all: impl Iterator<Item = (&'n str, Expr)>) -> Expr {
        named(label, double(class, all.filter(|(name, _)| self.sends_or_passes(name))))
    }

    fn account(&self, label: &str, class: &str) -> Expr {
        let fields = [("name", Expr::str("ada")), ("gid", Expr::Int(1000))];
        let of_user =
            [("uid", Expr::Int(1000)), ("dir", Expr::str("/home/ada"))].into_iter().filter(|_| label == "user");
        self.with_those_asked(label, class, fields.into_iter().chain(of_user))
    }
}
