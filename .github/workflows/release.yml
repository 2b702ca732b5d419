name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a binary needs the glibc that it was built with, or a later one.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: '3.3'
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable build --locked --release --workspace
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/release/whenwith --version)" = "whenwith ${GITHUB_REF_NAME#v}"
      - name: Pack the gem and the binaries
        run: |
          gem=$(scripts/build-gem target/release/whenwith)
          tar -czf "${gem%.gem}.tar.gz" LICENSE -C target/release whenwith tiertale
      - name: Try the gem
        run: |
          gem install --no-document rspec dist/*.gem
          WHENWITH=$(command -v whenwith) scripts/demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/

  # A draft, so that a person sees which platforms passed before anything is public.
  draft:
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum whenwith-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes whenwith-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
