name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # The workspace's `rust-version`. A test holds the two equal.
  RUST: "1.95"

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, policy: "2_28" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, policy: "2_28" }
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, policy: musllinux_1_2 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, policy: musllinux_1_2 }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TRIAL: pip install dist/*.whl && textgauge score tests/samples/text/hyp.txt -r tests/samples/text/ref.txt
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: ${{ matrix.policy }}
          rust-toolchain: ${{ env.RUST }}
          target: ${{ matrix.target }}
      - name: Score a sample with the wheel
        if: ${{ !endsWith(matrix.target, 'musl') }}
        shell: bash
        run: sh -c "$TRIAL"
      - name: Score a sample with the wheel, on Alpine
        if: ${{ endsWith(matrix.target, 'musl') }}
        run: docker run --rm --volume "$PWD:/io" --workdir /io python:3.10-alpine sh -c "$TRIAL"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  crates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default "$RUST"
      - run: .ci/packages

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist
