version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - fatcontext
    - forbidigo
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
    # The layout's rules; docs/architecture.md gives the reasons. An entry without a $ covers all that starts with it.
    depguard:
      rules:
        api-is-light:
          files: ["${config-path}/api/**", "!$test"]
          list-mode: strict
          allow: [$gostd, k8s.io/api/, k8s.io/apimachinery/]
        cmd-is-wiring:
          files: ["${config-path}/cmd/**", "!${config-path}/cmd/guard/**"]
          list-mode: strict
          allow:
            - $gostd
            - functionapp.dev/operator/internal/cli$
            - functionapp.dev/operator/internal/manager$
            - k8s.io/cli-runtime/pkg/genericiooptions$
            - k8s.io/client-go/plugin/
            - k8s.io/klog/
            - sigs.k8s.io/controller-runtime$
            - sigs.k8s.io/controller-runtime/pkg/log/
        # It runs in every function pod, so it stays small.
        guard-has-no-libraries:
          files:
            - "${config-path}/{cmd,internal}/guard/**"
            - "${config-path}/internal/language/{workers,*/worker}/**"
            - "!${config-path}/internal/guard/probe/**"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - functionapp.dev/operator/internal/guard$
            - functionapp.dev/operator/internal/guard/faults$
            - functionapp.dev/operator/internal/guard/mirror$
            - functionapp.dev/operator/internal/guard/output$
            - functionapp.dev/operator/internal/guard/redact$
            - functionapp.dev/operator/internal/guard/server$
            - functionapp.dev/operator/internal/guard/spool$
            - functionapp.dev/operator/internal/guard/worker$
            - functionapp.dev/operator/internal/language/golang/worker$
            - functionapp.dev/operator/internal/language/nodejs/worker$
            - functionapp.dev/operator/internal/language/perl/worker$
            - functionapp.dev/operator/internal/language/php/worker$
            - functionapp.dev/operator/internal/language/python/worker$
            - functionapp.dev/operator/internal/language/ruby/worker$
            - functionapp.dev/operator/internal/language/workers$
        # Pure packages import only each other and libraries of values, so no client can come in by way of a third.
        decisions-are-pure:
          files:
            - "${config-path}/internal/{app,tenancy/expiry,telemetry/timeline}/**"
            - "${config-path}/internal/{guard,kube}/*.go"
            - "${config-path}/internal/language/**"
            - "!${config-path}/internal/language/{golang/entry,nodejs/syntax}/**"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - functionapp.dev/operator/api/
            - functionapp.dev/operator/internal/app/
            - functionapp.dev/operator/internal/guard$
            - functionapp.dev/operator/internal/guard/redact$
            - functionapp.dev/operator/internal/kube$
            - functionapp.dev/operator/internal/language
            - functionapp.dev/operator/internal/tenancy/expiry$
            - github.com/fission/fission/pkg/apis/
            - github.com/go-logr/logr$
            - github.com/robfig/cron/
            - golang.org/x/net/http/httpguts$
            - k8s.io/api/
            - k8s.io/apimachinery/
            - k8s.io/component-helpers/scheduling/
            - k8s.io/utils/ptr$
        decisions-do-no-io:
          files:
            - "${config-path}/internal/{app,tenancy/expiry,telemetry/timeline}/**"
            - "${config-path}/internal/{guard,kube}/*.go"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: context, desc: a decision waits for nothing}
            - {pkg: os, desc: observe it in the controller and pass the value}
            - {pkg: math/rand, desc: the same observation must give the same plan}
            - {pkg: crypto/rand, desc: the same observation must give the same plan}
        fission-stays-in-its-place:
          files:
            - "${config-path}/{api,cmd,internal}/**"
            # Its objects and its storage service, and what reads and writes those objects in a cluster.
            - "!${config-path}/internal/{fission,artifact/storage,controller,tenancy/teardown,manager,cli}/**"
            # These keep users from a few names that are Fission's. internal/fission imports them, so they cannot ask it.
            - "!${config-path}/internal/app/source/{pod,settings}.go"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: github.com/fission/, desc: ask internal/fission}
        # These serve every controller, so they know nothing of the product but its API.
        helpers-are-at-the-bottom:
          files: ["${config-path}/internal/kube/**", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/kube]
          deny:
            - {pkg: functionapp.dev/operator/internal/, desc: "kube may import only api and its own packages"}
        product-is-free-of-tests:
          files: ["${config-path}/{api,cmd,config,internal}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: functionapp.dev/operator/test/, desc: only tests may import it}
            - {pkg: github.com/onsi/, desc: only tests may import it}
            - {pkg: testing, desc: only tests may import it}
        entry-points-are-on-top:
          files: ["${config-path}/internal/**", "!${config-path}/internal/manager/**", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/controller/children$]
          deny:
            - {pkg: functionapp.dev/operator/internal/cli$, desc: only cmd may import it}
            - {pkg: functionapp.dev/operator/internal/manager$, desc: only cmd and the test kit may import it}
            - {pkg: functionapp.dev/operator/internal/controller/, desc: "pass it in from internal/manager, or move what is shared to a package of its own"}
        languages-are-found-in-the-catalogue:
          files: ["${config-path}/{cmd,internal}/**", "!${config-path}/internal/language/*/**", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/language/catalogue$, functionapp.dev/operator/internal/language/workers$]
          deny:
            - {pkg: functionapp.dev/operator/internal/language/, desc: use catalogue.Find}
        languages-do-not-know-each-other:
          files:
            - "${config-path}/internal/language/*/**"
            - "!${config-path}/internal/language/{catalogue,workers}/*.go"
            - "!${config-path}/internal/language/{golang,nodejs,perl,php,python,ruby}/*.go"
            - "!$test"
          list-mode: lax
          deny: &other-languages
            - {pkg: functionapp.dev/operator/internal/language/, desc: put what they share in package language}
        golang-knows-itself:
          files: ["${config-path}/internal/language/golang/*.go", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/language/golang/]
          deny: *other-languages
        nodejs-knows-itself:
          files: ["${config-path}/internal/language/nodejs/*.go", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/language/nodejs/]
          deny: *other-languages
        perl-knows-itself:
          files: ["${config-path}/internal/language/perl/*.go", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/language/perl/]
          deny: *other-languages
        php-knows-itself:
          files: ["${config-path}/internal/language/php/*.go", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/language/php/]
          deny: *other-languages
        python-knows-itself:
          files: ["${config-path}/internal/language/python/*.go", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/language/python/]
          deny: *other-languages
        ruby-knows-itself:
          files: ["${config-path}/internal/language/ruby/*.go", "!$test"]
          list-mode: lax
          allow: [functionapp.dev/operator/internal/language/ruby/]
          deny: *other-languages
        go-worker-is-built-alone:
          files: ["${config-path}/internal/language/golang/entry/**"]
          list-mode: strict
          allow: [$gostd]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer)$
          msg: a decision is given the time
        - pattern: ^v1\.Now(Micro)?$
          msg: a decision is given the time
        - pattern: ^(http\.(Client|DefaultClient|Get|Head|Post|PostForm)|net\.(Dial|Listen|Lookup)\w*)$
          msg: a decision is given what was observed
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
        linters: [forbidigo, gocognit, unparam]
      - path-except: ^internal/(app/|tenancy/expiry/|telemetry/timeline/|(guard|kube)/\w+\.go)
        linters: [forbidigo]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [functionapp.dev/operator]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
