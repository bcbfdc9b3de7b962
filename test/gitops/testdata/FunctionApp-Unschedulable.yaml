# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unschedulable
  namespace: e2e-record-crm2t
  resourceVersion: "58835"
  uid: cf5311b5-1c79-4f9b-96df-67acf22fa20d
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
  resources:
    requests:
      cpu: 1k
status:
  blockedAt: "2026-12-31T08:26:20.087428Z"
  candidate:
    revision: unschedulable-f42f85e8
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: 'no node can take the pod; add one, or lower spec.resources.requests:
      0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption:
      0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: 'no node can take the pod; add one, or lower spec.resources.requests:
      0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption:
      0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: af6fc4c27e6d96f6
    image: localhost/python-env:local
    name: unschedulable-f42f85e8-dac2ca
    replicas: 1
    revision: unschedulable-f42f85e8
    since: "2026-12-31T08:26:18.665847Z"
    state: Starting
  instancesStarted: 1
  observedGeneration: 1
  originalUID: cf5311b5-1c79-4f9b-96df-67acf22fa20d
  path: /e2e-record-crm2t/unschedulable
  phase: Pending
  rollout:
    revision: unschedulable-f42f85e8
    since: "2026-12-31T08:26:20.087872Z"
    stage: Unschedulable
    startedAt: "2026-12-31T08:26:18.680615Z"
    traceID: fa5720b844998a0fd9c40c9890bf7fc1
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-crm2t/unschedulable
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:34925/e2e-record-crm2t/unschedulable
