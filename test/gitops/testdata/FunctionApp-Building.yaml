# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: hello
  namespace: e2e-record-9lg58
  resourceVersion: "3533"
  uid: bfb0e60e-fb4a-48f3-ab41-228951c3f2d1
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
      name: build-hello-db4c4e69
      stage: StartingBuilder
      startedAt: "2026-12-31T13:41:28.973542Z"
    revision: hello-22fe0da5
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: 'Revision hello-22fe0da5 is being built: waiting for the builder''s pod,
      0s so far'
    observedGeneration: 1
    reason: Building
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: 'Revision hello-22fe0da5 is being built: waiting for the builder''s pod,
      0s so far'
    observedGeneration: 1
    reason: Building
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: bfb0e60e-fb4a-48f3-ab41-228951c3f2d1
  path: /e2e-record-9lg58/hello
  phase: Building
  rollout:
    revision: hello-22fe0da5
    since: "2026-12-31T13:41:28.974103Z"
    stage: Building
    startedAt: "2026-12-31T13:41:28.974103Z"
    traceID: 9a234edf604ad738ece91fb6b4f7d4a2
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-9lg58/hello
  sourceDigest: sha256:c21b4e0006a19828f8c7bc9b7fd86f71198328903940d96ab916019b5cef278b
  url: http://127.0.0.1:41507/e2e-record-9lg58/hello
