name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  binary:
    strategy:
      matrix:
        # `action/install.sh` downloads the archives by these names.
        include:
          - { name: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { name: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { name: macos-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { name: macos-x64, runner: macos-15, target: x86_64-apple-darwin }
          - { name: windows-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: yieldc-${{ matrix.name }}
      TARGET: ${{ matrix.target }}
      # With this the Windows binary needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable build --release --locked --target "$TARGET"
      - name: Try the binary
        if: matrix.name != 'macos-x64'
        run: '"target/$TARGET/release/yieldc" check col1 --deny-warnings'
      - if: runner.os == 'Windows'
        run: 7z a "$NAME.zip" "./target/$TARGET/release/yieldc.exe"
      - if: runner.os != 'Windows'
        run: tar -czf "$NAME.tar.gz" -C "target/$TARGET/release" yieldc
      - uses: actions/upload-artifact@v4
        with:
          name: file-${{ matrix.name }}
          path: yieldc-*.*
          if-no-files-found: error

  extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: file-extension
          path: editors/vscode/yieldc.vsix
          if-no-files-found: error

  playground:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
      - run: npm --prefix web run build
        env:
          RUSTUP_TOOLCHAIN: stable
      - run: zip -j yieldc-playground.zip web/dist/*
      - uses: actions/upload-artifact@v4
        with:
          name: file-playground
          path: yieldc-playground.zip
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v3
        with:
          path: web/dist

  # `web/README.md` has the two settings that the repository needs for this.
  pages:
    needs: [playground, publish]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  publish:
    needs: [checks, binary, extension, playground]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: file-*
          merge-multiple: true
      - run: sha256sum yieldc* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" yieldc* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
