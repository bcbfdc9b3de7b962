# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: hello
  namespace: e2e-record-pcc68
  resourceVersion: "58409"
  uid: 091dc477-eb67-4566-9a94-d395c2249fa2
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
      name: build-hello-f5eda8fd
      stage: StartingBuilder
      startedAt: "2026-12-31T08:26:15.097730Z"
    revision: hello-22fe0da5
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: 'Revision hello-22fe0da5 is being built: waiting for the builder''s pod,
      0s so far'
    observedGeneration: 1
    reason: Building
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: 'Revision hello-22fe0da5 is being built: waiting for the builder''s pod,
      0s so far'
    observedGeneration: 1
    reason: Building
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: 091dc477-eb67-4566-9a94-d395c2249fa2
  path: /e2e-record-pcc68/hello
  phase: Building
  rollout:
    revision: hello-22fe0da5
    since: "2026-12-31T08:26:15.142950Z"
    stage: Building
    startedAt: "2026-12-31T08:26:15.142950Z"
    traceID: c63f22d2e8da76ffb95759e4070c98f8
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-pcc68/hello
  sourceDigest: sha256:c21b4e0006a19828f8c7bc9b7fd86f71198328903940d96ab916019b5cef278b
  url: http://127.0.0.1:34925/e2e-record-pcc68/hello
