# The kustomization that fits config/default to the local cluster. up.sh fills in the @NAMES@.
resources: [default.yaml]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/image, value: "@IMAGE@"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--router-url=@ROUTER_URL@"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--archive-host=http://*.svc:8642"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=go=localhost/go-env:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=nodejs=localhost/node-env:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=perl=localhost/perl-env:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=php=localhost/php-env:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=python=localhost/python-env:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=ruby=localhost/ruby-env:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=nodejs-plain=localhost/node:plain"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=python-plain=localhost/python:plain"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--runtime-image=python-frameworks=localhost/python:frameworks"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--allow-image=localhost/busybox"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--allow-token-audience=sts.example.com"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--builder-image=go=localhost/go-builder:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--builder-image=nodejs=localhost/node-builder:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--builder-image=php=localhost/php-builder:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--builder-image=python=localhost/python-builder:local"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--builder-image=ruby=localhost/ruby-builder:local"}
