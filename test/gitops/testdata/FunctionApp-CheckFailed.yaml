# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-kzfml/checkfailed","uid":"2f0162a0-c917-4ffc-884c-4ade999d6007","rejection":{"reason":"CheckFailed","message":"checks[0]
      (GET) expected a body containing \"pong\", but got status 200 with body \"v1\"","revision":"checkfailed-12b9bbf5","terms":"051883ad78348153"},"history":{"checkfailed-12b9bbf5":{"number":1,"failure":{"reason":"CheckFailed","message":"checks[0]
      (GET) expected a body containing \"pong\", but got status 200 with body \"v1\""}}}}'
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: checkfailed
  namespace: e2e-record-kzfml
  resourceVersion: "4890"
  uid: 2f0162a0-c917-4ffc-884c-4ade999d6007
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
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: checks[0] (GET) expected a body containing "pong", but got status 200
      with body "v1". Revision checkfailed-12b9bbf5 is not tried again until the spec
      changes, or you run kubectl fnapp retry checkfailed
    observedGeneration: 1
    reason: CheckFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:39Z"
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
  originalUID: 2f0162a0-c917-4ffc-884c-4ade999d6007
  path: /e2e-record-kzfml/checkfailed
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
    since: "2026-12-31T13:41:39.931213Z"
    startedAt: "2026-12-31T13:41:34.152036Z"
    traceID: b1b6b0e4d58eb47eb544c32d9c98a37b
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/checkfailed
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:41507/e2e-record-kzfml/checkfailed
