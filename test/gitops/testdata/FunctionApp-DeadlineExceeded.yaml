# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: deadlineexceeded
  namespace: e2e-record-lgkmp
  resourceVersion: "8514"
  uid: 44ff7482-a9e8-4833-8e0f-b3ba5573bab3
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
  - lastTransitionTime: "2026-12-25T09:13:19Z"
    message: still waiting for its pods to start and load the code after 5s; see kubectl
      describe pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline.
      Revision deadlineexceeded-c06f90ba is not tried again until the spec changes,
      or you run kubectl fnapp retry deadlineexceeded
    observedGeneration: 1
    reason: DeadlineExceeded
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:19Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:13:24Z"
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
  path: /e2e-record-lgkmp/deadlineexceeded
  phase: Failed
  rejection:
    message: still waiting for its pods to start and load the code after 5s; see kubectl
      describe pods -l functionapp.dev/app=deadlineexceeded, or raise spec.progressDeadline
    reason: DeadlineExceeded
    revision: deadlineexceeded-c06f90ba
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-lgkmp/deadlineexceeded
  sourceDigest: sha256:8fc7b6c0a22b751f5ca4ce621863ec1b1bc02194251a114e7d690e44d0cf9151
  url: http://127.0.0.1:33655/e2e-record-lgkmp/deadlineexceeded
