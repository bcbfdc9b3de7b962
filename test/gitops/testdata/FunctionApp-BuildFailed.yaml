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
  resourceVersion: "58861"
  uid: 091dc477-eb67-4566-9a94-d395c2249fa2
spec:
  code:
    files:
      main.js: |
        module.exports = async () => ({ status: 200 });
      package.json: '{"dependencies": {"no-such-package": "1.0.0"}}'
  language: nodejs
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: |-
      package.json:1: npm error code E404
      npm error 404 Not Found - GET http://registry.packages.svc.cluster.local/npm/no-such-package
      npm error 404  'no-such-package@1.0.0' is not in this registry. Revision hello-22fe0da5 is not tried again until the spec changes, or you run kubectl fnapp retry hello
    observedGeneration: 1
    reason: BuildFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:20Z"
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
  originalUID: 091dc477-eb67-4566-9a94-d395c2249fa2
  path: /e2e-record-pcc68/hello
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
    since: "2026-12-31T08:26:20.515000Z"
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
