use super::*;
use base64::engine::general_purpose::STANDARD;
use std::fs;

fn with(settings: &[(&str, &str)]) -> Secrets {
    Secrets::new(settings.iter().map(|(name, value)| (name.to_string(), value.to_string())), [], "")
}

#[test]
fn knows_a_secret_by_its_name_or_its_look() {
    let secrets = with(&[
        ("SHOP_API_KEY", "made-up-value"),
        ("DATABASE_URL", "postgres://shop:s3same!@db/shop"),
        ("BUNDLE_GEMS__EXAMPLE__COM", "shop:0pen-up"),
        ("STRIPE", "sk_a1b2c3d4e5f6a7b8c9d0e1f2"),
    ]);
    for text in ["Bearer made-up-value", "MADE-UP-VALUE", "s3same!", "0pen-up", "a1b2c3d4e5f6a7b8c9d0e1f2"] {
        assert!(secrets.contains(text), "{text}");
    }
}

#[test]
fn sees_through_base64_and_hex_wherever_the_secret_starts() {
    let secrets = with(&[("TOKEN", "made-up?>value~~")]);
    for before in ["", "a", "ab", "user:"] {
        let text = format!("{before}made-up?>value~~!");
        let (base64, hex) = (STANDARD.encode(&text), text.bytes().map(|byte| format!("{byte:02X}")).collect());
        let broken = |line_end| format!("{}{line_end}{}", &base64[..12], &base64[12..]);
        for encoded in [broken(""), broken("\n"), broken("\\n"), URL_SAFE_NO_PAD.encode(&text), hex] {
            assert!(secrets.contains(&encoded), "{encoded}");
        }
    }
    assert!(!secrets.contains(&STANDARD.encode("made-up, but another")));
}

#[test]
fn raises_no_alarm_over_short_or_ordinary_values() {
    let settings = [
        ("DB_PASSWORD", "password"),
        ("API_TOKEN", "abc1"),
        ("TOKEN_LIFETIME", "360000"),
        ("GIT_AUTHOR_EMAIL", "someone@example.com"),
        ("KEYBOARD", "en-US.UTF-8"),
        ("SSH_AUTH_SOCK", "/dev/null"),
        ("DATABASE_URL", "postgres://postgres:postgres@localhost/shop_test"),
        ("SECRET", ""),
    ];
    let secrets = with(&settings);
    assert_eq!(settings.iter().find(|(_, value)| secrets.contains(value)), None);
}

#[test]
fn knows_folders_and_the_host_as_whole_names() {
    let secrets = Secrets::new([], ["/app".into(), "/home/user/".into(), "/".into()], "build-07.example.com");
    for text in ["/app", "in /app/lib", "\"failed:\\n/app/lib\"", "file:///home/user/x", "on build-07."] {
        assert!(secrets.contains(text), "{text}");
    }
    for text in ["/apple", "http://example.com/app", "/home/users", "a / b", "build-071"] {
        assert!(!secrets.contains(text), "{text}");
    }
    assert!(!Secrets::new([], [], "ubuntu").contains("ubuntu"));
}

#[test]
fn reads_the_credential_files_of_a_project() {
    let root = tempfile::tempdir().unwrap();
    let database =
        "test:\n  adapter: mysql2\n  database: shop_test\n  password: <%= ENV.fetch('DB_PASSWORD') { 'secret-3' } %>";
    let files = [
        (".gitignore", ".env*\n"),
        (".env.local", "\u{feff}export MAIL_PASS=\"secret #1\"\r\nAPI_KEY=secret-2 # note\r\nREGION=eu-west-1\r\n"),
        ("config/database.yml", database),
        ("config/credentials/test.key", "secret-4\n"),
        ("config/secrets.yml", "test:\n  secret_key_base: secret-5"),
        ("credentials.json", r#"{"project":"shop-one","client_secret":"secret-6"}"#),
        ("lib/secrets.rb", "TOKEN = 'in-the-code'"),
    ];
    for (name, text) in files {
        fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        fs::write(root.path().join(name), text).unwrap();
    }
    let utf16: Vec<u8> = "\u{feff}TOKEN=secret-7".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(root.path().join(".env"), utf16).unwrap();

    let secrets = of(root.path());

    let hidden = (2..=7).map(|number| format!("secret-{number}"));
    for text in hidden.chain(["secret #1".into(), root.path().display().to_string()]) {
        assert!(secrets.contains(&text), "{text}");
    }
    for text in ["eu-west-1", "mysql2", "shop_test", "DB_PASSWORD", "shop-one", "in-the-code"] {
        assert!(!secrets.contains(text), "{text}");
    }
}

#[test]
fn knows_the_folders_above_a_project() {
    let secrets = of(Path::new("/srv/builds/team/shop"));
    for text in ["/srv/builds/team", "/srv/builds/vendor/jars"] {
        assert!(secrets.contains(text), "{text}");
    }
    assert!(!secrets.contains("/srv/uploads"));
}

#[test]
fn takes_no_closing_tag_for_a_folder() {
    let secrets = Secrets::new([], ["/root".to_owned()], "");
    assert!(!secrets.contains("<root><item/></root>"));
    assert!(secrets.contains("</root>") && secrets.contains("<root>/root</root>"));
}
