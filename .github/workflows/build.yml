# Tests on the three systems, and builds what can be downloaded from the run's page. See docs/platforms.md.
name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --workspace --locked --no-fail-fast
      # Each system has code of its own, which only it can lint.
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo fmt --all --check
        if: runner.os == 'Linux'

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Linux, since what it builds needs a C library at least as new as its own.
          - { os: ubuntu-latest, container: "rust:1.95-bookworm", system: linux-x86_64, exe: "", lib: lib, shared: so }
          - { os: windows-latest, system: windows-x86_64, exe: .exe, lib: "", shared: dll }
          - { os: macos-latest, system: macos-arm64, exe: "", lib: lib, shared: dylib }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      # So that nothing needs VCRUNTIME140.dll, which Windows itself lacks.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      SYSTEM: ${{ matrix.system }}
      EXE: ${{ matrix.exe }}
      LIB: ${{ matrix.lib }}
      SHARED: ${{ matrix.shared }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Programs
        run: |
          programs=(ac-processor ac-viewer ac-gameviewer ac-boxing ac-soccer)
          cargo build --release --locked "${programs[@]/#/--package=}"
          mkdir acting-graph programs
          for program in "${programs[@]}"; do cp "target/release/$program$EXE" acting-graph; done
          cp -R README.md LICENSE-* docs acting-graph
          acting-graph/ac-processor demo demo
          # A download keeps no permissions, so the programs are packed where they need them.
          if [ "$RUNNER_OS" = Windows ]; then
            mv acting-graph programs
          else
            tar -czf "programs/acting-graph-$SYSTEM.tar.gz" acting-graph
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: programs-${{ matrix.system }}
          path: programs
          if-no-files-found: error

      - name: C library
        # Built alone, so that it has none of the features that only the tools need.
        run: |
          cargo build --release --locked --package ac-ffi
          mkdir -p c/lib
          cp -R LICENSE-* ac-ffi/include c
          cp "target/release/${LIB}ac_ffi.$SHARED" c/lib
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/ac_ffi.dll.lib c/lib
            # A game that links the static library brings its own runtime, and usually the shared one.
            env -u CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS cargo build --release --locked --package ac-ffi
            cp target/release/ac_ffi.lib c/lib
          else
            cp target/release/libac_ffi.a c/lib
          fi
          if [ "$RUNNER_OS" = macOS ]; then install_name_tool -id @rpath/libac_ffi.dylib c/lib/libac_ffi.dylib; fi
      - uses: actions/upload-artifact@v7
        with:
          name: c-library-${{ matrix.system }}
          path: c
          if-no-files-found: error

      - name: Godot library
        run: cargo build --release --locked --manifest-path bindings/Cargo.toml --package ac-godot
      - uses: actions/upload-artifact@v7
        with:
          name: godot-library-${{ matrix.system }}
          path: bindings/target/release/${{ matrix.lib }}ac_godot.${{ matrix.shared }}
          if-no-files-found: error

      - name: No download needs the Visual C++ runtime
        if: runner.os == 'Windows'
        run: |
          if grep -il vcruntime140 programs/*/*.exe c/lib/ac_ffi.dll bindings/target/release/ac_godot.dll; then exit 1; fi

  # The add-on and the package each hold the libraries of all three systems.
  engines:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: godot-library-*
          path: bindings/godot/addons/acting_graph/bin
          merge-multiple: true
      - uses: actions/download-artifact@v8
        with:
          pattern: c-library-*
          path: c
      - run: |
          mkdir -p godot bindings/dotnet/Plugins
          cp -R bindings/godot/addons godot
          cp LICENSE-* godot/addons/acting_graph
          cp LICENSE-* bindings/dotnet
          cp c/*/lib/{libac_ffi.so,ac_ffi.dll,libac_ffi.dylib} bindings/dotnet/Plugins
          # Unity ignores a package's file that has no .meta file.
          cp -R bindings/dotnet/Metas~/. bindings/dotnet
          rm -r bindings/dotnet/Metas~
      - uses: actions/upload-artifact@v7
        with:
          name: godot-addon
          path: godot
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: unity-package
          path: bindings/dotnet
          if-no-files-found: error

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install "maturin[zig]>=1.17,<2" -r bindings/python/requirements-dev.txt
      - run: maturin build --release --locked --manifest-path bindings/python/Cargo.toml --out wheels ${FOR_OLDER_SYSTEMS:+--zig}
        env:
          FOR_OLDER_SYSTEMS: ${{ runner.os == 'Linux' && 'yes' || '' }}
      - run: python -m pip install wheels/*.whl
      - run: python -m pytest bindings/python
      - uses: actions/upload-artifact@v7
        with:
          name: python-wheel-${{ runner.os }}
          path: wheels
          if-no-files-found: error
