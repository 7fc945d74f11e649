# A tag such as v0.1.0 builds an archive and a wheel for each platform, and drafts a release of them.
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
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      NAME: specmine-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # On Linux this builds against an old glibc, so the archive takes its program from the wheel.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          manylinux: "2_28"
          args: --profile dist --strip --out dist
      - name: Try the wheel
        run: |
          pip install --no-index --find-links dist specmine
          test "$(specmine --version)" = "specmine ${GITHUB_REF_NAME#v}"
          specmine mine --all --out tried corpus/expenses-express
          specmine check --specs tried corpus/expenses-express
      - name: Make the archive
        run: |
          mkdir -p "$NAME/completions"
          python -m zipfile --extract dist/*.whl wheel
          install -m 755 wheel/*.data/scripts/specmine* "$NAME"
          cp -R LICENSE README.md SKILL.md docs schemas "$NAME"
          specmine man >"$NAME/specmine.1"
          for shell in bash fish powershell zsh; do
            specmine completions "$shell" >"$NAME/completions/specmine.$shell"
          done
          if [[ $RUNNER_OS == Windows ]]; then
            python -m zipfile --create "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum specmine-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes specmine-* SHA256SUMS
