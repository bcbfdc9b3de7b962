# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unschedulable
  namespace: e2e-record-kzfml
  resourceVersion: "5454"
  uid: 4aed2520-2921-492c-8486-57b7446ab25b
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
  blockedAt: "2026-12-31T13:41:36.122582Z"
  candidate:
    revision: unschedulable-f42f85e8
    setback:
      attempts: 2
      makeup:
        guard: b25575db152ef2dd
        image: localhost/python-env:local
      message: 'no node can take the pod; add one, or lower spec.resources.requests:
        0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate,
        preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      retryAt: "2026-12-31T13:42:40.680043Z"
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'no node can take the pod; add one, or lower spec.resources.requests:
      0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption:
      0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'no node can take the pod; add one, or lower spec.resources.requests:
      0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption:
      0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instancesStarted: 2
  observedGeneration: 1
  originalUID: 4aed2520-2921-492c-8486-57b7446ab25b
  path: /e2e-record-kzfml/unschedulable
  phase: Pending
  rollout:
    revision: unschedulable-f42f85e8
    since: "2026-12-31T13:41:36.129036Z"
    stage: Unschedulable
    startedAt: "2026-12-31T13:41:34.677717Z"
    traceID: 0db3bfecaa9df0186f1234e0f93ab85a
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/unschedulable
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:41507/e2e-record-kzfml/unschedulable
