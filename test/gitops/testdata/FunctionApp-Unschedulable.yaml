# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:19Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unschedulable
  namespace: e2e-record-lgkmp
  resourceVersion: "9601"
  uid: a1a44095-9933-464b-bc1c-932ef015e468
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
  blockedAt: "2026-12-25T09:13:21.004107Z"
  candidate:
    revision: unschedulable-f42f85e8
    setback:
      attempts: 2
      makeup:
        guard: f790b04d22445415
        image: localhost/python-env:local
      message: 'no node can take the pod; add one, or lower spec.resources.requests:
        0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate,
        preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
      reason: Unschedulable
      retryAt: "2026-12-25T09:14:25.290986Z"
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-25T09:13:19Z"
    message: 'no node can take the pod; add one, or lower spec.resources.requests:
      0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption:
      0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:19Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:13:19Z"
    message: 'no node can take the pod; add one, or lower spec.resources.requests:
      0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption:
      0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
    observedGeneration: 1
    reason: Unschedulable
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: f790b04d22445415
    image: localhost/python-env:local
    name: unschedulable-f42f85e8-8dde76
    replicas: 1
    revision: unschedulable-f42f85e8
    since: "2026-12-25T09:14:25.292306Z"
    state: Starting
  instancesStarted: 3
  observedGeneration: 1
  path: /e2e-record-lgkmp/unschedulable
  phase: Pending
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-lgkmp/unschedulable
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:33655/e2e-record-lgkmp/unschedulable
