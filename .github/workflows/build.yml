name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-26.04
            command: release/linux-unpacked/belay
          - os: macos-26
            command: release/mac-arm64/Belay.app/Contents/Resources/bin/belay
          - os: windows-2025
            command: release/win-unpacked/bin/belay.cmd
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: npm ci --ignore-scripts
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run package
      - name: Start the packaged command
        run: ${{ matrix.command }} --version
      - uses: actions/upload-artifact@v7
        with:
          name: belay-${{ runner.os }}
          path: release/belay-*
          if-no-files-found: error
      - name: Test as root, which may install the system packages that tests need
        if: runner.os == 'Linux'
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo git config --system safe.directory '*'
          sudo env "PATH=$PATH" npm test
          sudo env "PATH=$PATH" npm run test:services -- packages
      - name: Test
        if: runner.os != 'Linux'
        run: npm test
