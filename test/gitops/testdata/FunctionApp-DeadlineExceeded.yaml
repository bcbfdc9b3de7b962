# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-kzfml/deadlineexceeded","uid":"0dcdeef6-9768-4921-80e4-368973b22745","rejection":{"reason":"DeadlineExceeded","message":"still
      waiting for its pods to start and load the code after 5s; see kubectl describe
      pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline","revision":"deadlineexceeded-c06f90ba"},"history":{"deadlineexceeded-c06f90ba":{"number":1,"failure":{"reason":"DeadlineExceeded","message":"still
      waiting for its pods to start and load the code after 5s; see kubectl describe
      pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline"}}}}'
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: deadlineexceeded
  namespace: e2e-record-kzfml
  resourceVersion: "4788"
  uid: 0dcdeef6-9768-4921-80e4-368973b22745
spec:
  code:
    inline: |
      import time
      time.sleep(600)
      def main(): pass
  language: python
  progressDeadline: 5s
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: still waiting for its pods to start and load the code after 5s; see kubectl
      describe pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline.
      Revision deadlineexceeded-c06f90ba is not tried again until the spec changes,
      or you run kubectl fnapp retry deadlineexceeded
    observedGeneration: 1
    reason: DeadlineExceeded
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:39Z"
    message: still waiting for its pods to start and load the code after 5s; see kubectl
      describe pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline.
      Revision deadlineexceeded-c06f90ba is not tried again until the spec changes,
      or you run kubectl fnapp retry deadlineexceeded
    observedGeneration: 1
    reason: DeadlineExceeded
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: still waiting for its pods to start and load the code after 5s; see kubectl
      describe pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline
    reason: DeadlineExceeded
  instancesStarted: 1
  observedGeneration: 1
  originalUID: 0dcdeef6-9768-4921-80e4-368973b22745
  path: /e2e-record-kzfml/deadlineexceeded
  phase: Failed
  rejection:
    message: still waiting for its pods to start and load the code after 5s; see kubectl
      describe pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline
    reason: DeadlineExceeded
    revision: deadlineexceeded-c06f90ba
  rollout:
    outcome: Rejected
    revision: deadlineexceeded-c06f90ba
    since: "2026-12-31T13:41:39.116304Z"
    startedAt: "2026-12-31T13:41:34.113936Z"
    traceID: 38843ca502ae64e17ffb8736a992b583
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/deadlineexceeded
  sourceDigest: sha256:8fc7b6c0a22b751f5ca4ce621863ec1b1bc02194251a114e7d690e44d0cf9151
  url: http://127.0.0.1:41507/e2e-record-kzfml/deadlineexceeded
