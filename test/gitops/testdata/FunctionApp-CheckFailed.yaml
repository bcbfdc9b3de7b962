# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:19Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: checkfailed
  namespace: e2e-record-lgkmp
  resourceVersion: "8672"
  uid: b0e8f93d-15bf-422d-83e0-db37f856ebe7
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
  - lastTransitionTime: "2026-12-25T09:13:20Z"
    message: checks[0] (GET) expected a body containing "pong", but got status 200
      with body "v1". Revision checkfailed-12b9bbf5 is not tried again until the spec
      changes, or you run kubectl fnapp retry checkfailed
    observedGeneration: 1
    reason: CheckFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:20Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:13:29Z"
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
  path: /e2e-record-lgkmp/checkfailed
  phase: Failed
  rejection:
    message: checks[0] (GET) expected a body containing "pong", but got status 200
      with body "v1"
    reason: CheckFailed
    revision: checkfailed-12b9bbf5
    terms: 051883ad78348153
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-lgkmp/checkfailed
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:33655/e2e-record-lgkmp/checkfailed
