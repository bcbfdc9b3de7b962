# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-crm2t/checkfailed","uid":"fe43667a-674e-4465-82c1-0309755911f1","rejection":{"reason":"CheckFailed","message":"checks[0]
      (GET) expected a body containing \"pong\", but got status 200 with body \"v1\"","revision":"checkfailed-12b9bbf5","terms":"051883ad78348153"},"history":{"checkfailed-12b9bbf5":{"number":1,"failure":{"reason":"CheckFailed","message":"checks[0]
      (GET) expected a body containing \"pong\", but got status 200 with body \"v1\""}}}}'
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: checkfailed
  namespace: e2e-record-crm2t
  resourceVersion: "59108"
  uid: fe43667a-674e-4465-82c1-0309755911f1
spec:
  checks:
  - expect:
      bodyContains: pong
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: checks[0] (GET) expected a body containing "pong", but got status 200
      with body "v1". Revision checkfailed-12b9bbf5 is not tried again until the spec
      changes, or you run kubectl fnapp retry checkfailed
    observedGeneration: 1
    reason: CheckFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:22Z"
    message: checks[0] (GET) expected a body containing "pong", but got status 200
      with body "v1". Revision checkfailed-12b9bbf5 is not tried again until the spec
      changes, or you run kubectl fnapp retry checkfailed
    observedGeneration: 1
    reason: CheckFailed
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: checks[0] (GET) expected a body containing "pong", but got status 200
      with body "v1"
    reason: CheckFailed
  instancesStarted: 1
  observedGeneration: 1
  originalUID: fe43667a-674e-4465-82c1-0309755911f1
  path: /e2e-record-crm2t/checkfailed
  phase: Failed
  rejection:
    message: checks[0] (GET) expected a body containing "pong", but got status 200
      with body "v1"
    reason: CheckFailed
    revision: checkfailed-12b9bbf5
    terms: 051883ad78348153
  rollout:
    outcome: Rejected
    revision: checkfailed-12b9bbf5
    since: "2026-12-31T08:26:22.217603Z"
    startedAt: "2026-12-31T08:26:18.176724Z"
    traceID: 6521ab191a071a43fc00c41c5a0cb537
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-crm2t/checkfailed
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:34925/e2e-record-crm2t/checkfailed
