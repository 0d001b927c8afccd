# Builds each system's package, installs it as a user would, and runs the smoke test on what was installed.
name: Packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["installer/**", "pyproject.toml", ".github/workflows/packages.yml"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The app runs on no older a Linux than the one that built it.
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version

      - name: Install Qt's system libraries and a screen
        if: runner.os == 'Linux'
        run: |
          read -ra packages < <(python -c "from installer.launcher.qt_libraries import DEBIAN_PACKAGES as p; print(*p.values())")
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends "${packages[@]}" xauth xvfb

      - name: Build
        run: python installer/start.py package

      - name: Install and try on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/leafbook_*.deb
          test "$(xdg-mime query default application/x-leafbook)" = leafbook.desktop
          xvfb-run python installer/smoke_test.py /usr/bin/leafbook --keep smoke
          tar -xzf dist/leafbook-*.tar.gz -C "$RUNNER_TEMP"
          xvfb-run "$RUNNER_TEMP"/leafbook-*/leafbook --self-check smoke/portable

      - name: Install and try on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item dist/*-setup.exe).FullName '/VERYSILENT', '/SUPPRESSMSGBOXES' -Wait -PassThru
          if ($setup.ExitCode) { throw "Setup ended with $($setup.ExitCode)." }
          $app = "$env:LOCALAPPDATA\Programs\Leafbook"
          $opener = Get-ItemPropertyValue 'HKCU:\Software\Classes\Leafbook.Project\shell\open\command' '(default)'
          if (-not $opener.Contains("$app\leafbookw.exe")) { throw "Projects open with $opener." }
          python installer/smoke_test.py "$app\leafbookw.exe" --console "$app\leafbook.exe" --keep smoke

      - name: Install and try on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -readonly -nobrowse -mountpoint "$RUNNER_TEMP/image"
          codesign --verify --deep --strict "$RUNNER_TEMP/image/Leafbook.app"
          python installer/smoke_test.py "$RUNNER_TEMP/image/Leafbook.app/Contents/MacOS/leafbook" --keep smoke

      - uses: actions/upload-artifact@v7
        with:
          name: leafbook-${{ runner.os }}
          path: dist/
          if-no-files-found: error
          compression-level: 0
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: smoke-test-${{ runner.os }}
          path: |
            smoke/
            !smoke/cache/
