name: Build
on: [push, pull_request]
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: .ci/run
      - run: make package
      - uses: actions/upload-artifact@v4
        with: {name: linux-and-windows, path: dist}
  native:
    strategy:
      matrix:
        include:
          - {runner: macos-latest, target: darwin, package: "tar -czf Spinscope-macos.tar.gz Spinscope.app", file: Spinscope-macos.tar.gz}
          - {runner: windows-latest, target: windows, package: "true", file: Spinscope.exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run: {shell: bash}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: go test ./physics/... ./app/importer ./app/experiment
      - run: go run fyne.io/tools/cmd/fyne@v1.7.4 package --target ${{ matrix.target }} --release
      - run: ${{ matrix.package }}
      - uses: actions/upload-artifact@v4
        with: {name: "${{ matrix.target }}", path: "${{ matrix.file }}"}
