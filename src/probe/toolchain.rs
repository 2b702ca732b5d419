//! The project's Ruby, and the part of the environment that finds its gems.

use crate::diagnostic::Diagnostic;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Whole names, since Bundler and RubyGems keep credentials under the same prefixes.
const KEPT: &str = "HOME PATH RUBYLIB LD_LIBRARY_PATH DYLD_LIBRARY_PATH XDG_DATA_HOME XDG_CONFIG_HOME MALLOC_ARENA_MAX \
    GEM_HOME GEM_PATH GEM_ROOT BUNDLE_GEMFILE BUNDLE_LOCKFILE BUNDLE_PATH BUNDLE_PATH__SYSTEM BUNDLE_APP_CONFIG \
    BUNDLE_USER_HOME BUNDLE_USER_CONFIG BUNDLE_IGNORE_CONFIG BUNDLE_WITH BUNDLE_WITHOUT BUNDLE_ONLY BUNDLE_FROZEN \
    BUNDLE_DEPLOYMENT BUNDLE_VERSION BUNDLE_FORCE_RUBY_PLATFORM BUNDLE_DISABLE_SHARED_GEMS BUNDLE_CACHE_PATH \
    BUNDLE_DISABLE_LOCAL_BRANCH_CHECK BUNDLER_VERSION";
/// Opens with a NUL, as a shim may print something first.
const QUESTION: &str = r#"["", RbConfig.ruby, RUBY_VERSION, *ENV.to_a.flatten].each { |text| print text, "\0" }"#;

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The real interpreter, not a shim.
    pub program: PathBuf,
    pub version: String,
    environment: Vec<(OsString, OsString)>,
}

impl Toolchain {
    /// Asks `ruby` where it is. That runs outside the sandbox, as the shims of rbenv, asdf and mise write caches and
    /// read variables of their own. It loads no gem and nothing of the project.
    pub fn find(root: &Path) -> Result<Self, Diagnostic> {
        let mut ruby = Command::new("ruby");
        ruby.args(["--disable-gems", "--disable-rubyopt", "-rrbconfig", "-e", QUESTION]);
        let output = ruby.current_dir(root).stdin(Stdio::null()).output().map_err(|error| {
            let message = match error.kind() {
                io::ErrorKind::NotFound => "there is no `ruby` on the PATH".into(),
                _ => format!("cannot start `ruby`: {error}"),
            };
            Diagnostic::error(message).help("install Ruby 2.7 or later: on Debian, `apt-get install ruby ruby-rspec`")
        })?;
        let fields: Vec<&OsStr> = output.stdout.split(|byte| *byte == 0).map(OsStr::from_bytes).collect();
        let [_, program, version, variables @ ..] = &fields[..] else {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Diagnostic::error(format!("`ruby` does not start in this project\n{}", said.trim()))
                .help("install the version that the project asks for, and check that `ruby -v` works in its folder"));
        };
        let kept = variables.chunks_exact(2).filter(|pair| pair[0].to_str().is_some_and(Self::keeps));
        let environment = kept.map(|pair| (pair[0].into(), pair[1].into())).collect();
        Ok(Self { program: program.into(), version: version.to_string_lossy().into(), environment })
    }

    pub(super) fn keeps(name: &str) -> bool {
        name.starts_with("BUNDLE_LOCAL__") || KEPT.split(' ').any(|kept| kept == name)
    }

    /// Leaves the command nothing else of the user's environment.
    pub fn set_environment(&self, command: &mut Command) {
        command.env_clear().envs(self.environment.iter().cloned());
    }

    /// The newest installed version of a gem.
    pub fn gem_version(&self, name: &str) -> Option<String> {
        let mut ruby = Command::new(&self.program);
        self.set_environment(&mut ruby);
        ruby.args(["-e", "print Gem::Specification.find_all_by_name(ARGV[0]).map(&:version).max", name]);
        String::from_utf8(ruby.output().ok()?.stdout).ok().filter(|version| !version.is_empty())
    }
}
