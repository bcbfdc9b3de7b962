version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - fatcontext
    - ginkgolinter
    - gocognit
    - gocritic
    - loggercheck
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      mode: restricted
    modernize:
      # omitzero would change what controller-gen takes for optional.
      disable: [omitzero]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-keys-type
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableChecksOnMethods, disableChecksOnConstants, disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
    staticcheck:
      dot-import-whitelist:
        - github.com/onsi/ginkgo/v2
        - github.com/onsi/gomega
        - github.com/onsi/gomega/gstruct
        - functionapp.dev/operator/test/harness
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # A Ginkgo container is one closure, however simple its specs are.
      - path: _test\.go
        linters: [gocognit, unparam]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [functionapp.dev/operator]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
