# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:12:47Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: hello
  namespace: e2e-record-l7xck
  resourceVersion: "7349"
  uid: 5a096814-8ba0-4be3-926e-7e43fb5ac81c
spec:
  code:
    files:
      main.js: |
        module.exports = async () => ({ status: 200 });
      package.json: '{"dependencies": {"no-such-package": "1.0.0"}}'
  language: nodejs
status:
  candidate:
    build:
      elapsed: 0s
      image: localhost/node-builder:local
      key: 46944c7ea567bc4609fe
      name: build-hello-2c2ea410
      stage: StartingBuilder
      startedAt: "2026-12-25T09:12:47.464232Z"
    revision: hello-22fe0da5
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-25T09:12:47Z"
    message: 'Revision hello-22fe0da5 is being built: waiting for the builder''s pod,
      0s so far'
    observedGeneration: 1
    reason: Building
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:12:47Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:12:47Z"
    message: 'Revision hello-22fe0da5 is being built: waiting for the builder''s pod,
      0s so far'
    observedGeneration: 1
    reason: Building
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  path: /e2e-record-l7xck/hello
  phase: Building
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-l7xck/hello
  sourceDigest: sha256:c21b4e0006a19828f8c7bc9b7fd86f71198328903940d96ab916019b5cef278b
  url: http://127.0.0.1:33655/e2e-record-l7xck/hello
