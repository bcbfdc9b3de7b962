# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-9lg58/hello","uid":"bfb0e60e-fb4a-48f3-ab41-228951c3f2d1","rejection":{"reason":"BuildFailed","file":"package.json","line":1,"message":"npm
      error code E404\nnpm error 404 Not Found - GET http://registry.packages.svc.cluster.local/npm/no-such-package\nnpm
      error 404  ''no-such-package@1.0.0'' is not in this registry.","revision":"hello-22fe0da5"},"history":{"hello-22fe0da5":{"number":1,"failure":{"reason":"BuildFailed","file":"package.json","line":1,"message":"npm
      error code E404\nnpm error 404 Not Found - GET http://registry.packages.svc.cluster.local/npm/no-such-package\nnpm
      error 404  ''no-such-package@1.0.0'' is not in this registry."}}}}'
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: hello
  namespace: e2e-record-9lg58
  resourceVersion: "4634"
  uid: bfb0e60e-fb4a-48f3-ab41-228951c3f2d1
spec:
  code:
    files:
      main.js: |
        module.exports = async () => ({ status: 200 });
      package.json: '{"dependencies": {"no-such-package": "1.0.0"}}'
  language: nodejs
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: |-
      package.json:1: npm error code E404
      npm error 404 Not Found - GET http://registry.packages.svc.cluster.local/npm/no-such-package
      npm error 404  'no-such-package@1.0.0' is not in this registry. Revision hello-22fe0da5 is not tried again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 1
    reason: BuildFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:36Z"
    message: |-
      package.json:1: npm error code E404
      npm error 404 Not Found - GET http://registry.packages.svc.cluster.local/npm/no-such-package
      npm error 404  'no-such-package@1.0.0' is not in this registry. Revision hello-22fe0da5 is not tried again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 1
    reason: BuildFailed
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    file: package.json
    line: 1
    message: |-
      npm error code E404
      npm error 404 Not Found - GET http://registry.packages.svc.cluster.local/npm/no-such-package
      npm error 404  'no-such-package@1.0.0' is not in this registry.
    reason: BuildFailed
  observedGeneration: 1
  originalUID: bfb0e60e-fb4a-48f3-ab41-228951c3f2d1
  path: /e2e-record-9lg58/hello
  phase: Failed
  rejection:
    file: package.json
    line: 1
    message: |-
      npm error code E404
      npm error 404 Not Found - GET http://registry.packages.svc.cluster.local/npm/no-such-package
      npm error 404  'no-such-package@1.0.0' is not in this registry.
    reason: BuildFailed
    revision: hello-22fe0da5
  rollout:
    outcome: Rejected
    revision: hello-22fe0da5
    since: "2026-12-31T13:41:36.606661Z"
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
