version: "2"
run:
  timeout: 15m
linters:
  enable: [errorlint, gocritic, nilerr, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: context-as-argument
        - name: error-return
        - name: var-naming
    staticcheck:
      dot-import-whitelist: [github.com/mmcloughlin/avo/build, github.com/mmcloughlin/avo/operand]
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
