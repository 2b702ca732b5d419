# shellcheck shell=bash
# Sourced by the other scripts. `need TOOL...` installs those that are missing, and says so first.

fail() {
  printf 'error: %s\nhelp: %s\n' "$1" "$2" >&2
  exit 2
}

is_present() {
  case $1 in
    cc) echo '#include <stdio.h>' | cc -E - ;;
    rspec) command -v rspec && ruby -e 'gem "rspec-core"; gem "rspec-expectations"; gem "rspec-mocks"' ;;
    rubocop-rspec | zeitwerk | railties | activerecord | actionmailer | rspec-rails | factory_bot_rails | devise | sqlite3 | pg | \
      mysql2 | shoulda-matchers)
      ruby -e 'gem ARGV[0]' "$1" ;;
    postgresql) command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' ;;
    mariadb-server) command -v mariadb-install-db ;;
    rustfmt) cargo fmt --version ;;
    clippy) cargo clippy --version ;;
    *) command -v "$1" ;;
  esac >/dev/null 2>&1
}

install_packages() {
  local as_root=()
  is_present apt-get || fail "these are missing, and there is no apt-get: $*" "install their like, and run this again"
  if [ "$(id -u)" != 0 ]; then
    is_present sudo || fail "these are missing, and there is no sudo: $*" "as root, run: apt-get install $*"
    as_root=(sudo)
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get, as they are missing: $*" >&2
  # One unreachable source should not stop an install that the others can serve.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

need() {
  local tool packages=() components=()
  # rustup's folder is on the path of a login shell only.
  is_present cargo || PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
  for tool; do
    is_present "$tool" && continue
    case $tool in
      cargo) fail "Rust is missing" "install it from https://rustup.rs" ;;
      rustfmt | clippy) components+=("$tool") ;;
      cc) packages+=(gcc libc6-dev) ;;
      bundle) packages+=(bundler) ;;
      rspec | rubocop-rspec | zeitwerk | railties | activerecord | actionmailer | rspec-rails | factory_bot_rails | devise | sqlite3 | pg | \
      mysql2 | shoulda-matchers)
        packages+=("ruby-${tool//_/-}") ;;
      *) packages+=("$tool") ;;
    esac
  done
  [ ${#packages[@]} = 0 ] || install_packages "${packages[@]}"
  if [ ${#components[@]} != 0 ]; then
    is_present rustup || fail "these are missing: ${components[*]}" "install them as you installed Rust"
    echo "Installing with rustup, as they are missing: ${components[*]}" >&2
    rustup component add "${components[@]}"
  fi
  for tool; do
    is_present "$tool" || fail "$tool is still missing" "if your Ruby is not Debian's, run: gem install $tool"
  done
}

step() {
  printf '\n==> %s\n' "$*"
}
