# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:27:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unpulled
  namespace: e2e-record-2pkzk
  resourceVersion: "60154"
  uid: ab762968-9283-4abb-8f36-2352b73c1ab0
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
status:
  blockedAt: "2026-12-31T08:27:30.397739Z"
  candidate:
    revision: unpulled-98da26c9
    setback:
      attempts: 1
      makeup:
        guard: 31d056d86935fbc6
        image: localhost:1/absent:1
      message: 'image localhost:1/absent:1 cannot be pulled; see to the registry,
        or to the operator''s --runtime-image: failed to pull and unpack image "localhost:1/absent:1":
        failed to resolve reference "localhost:1/absent:1": failed to do request:
        Head "http://localhost:1/v2/absent/manifests/1": dial tcp 127.0.0.1:1: connect:
        connection refused'
      reason: ImagePullFailed
      retryAt: "2026-12-31T08:27:32.397739Z"
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T08:27:29Z"
    message: 'image localhost:1/absent:1 cannot be pulled; see to the registry, or
      to the operator''s --runtime-image: failed to pull and unpack image "localhost:1/absent:1":
      failed to resolve reference "localhost:1/absent:1": failed to do request: Head
      "http://localhost:1/v2/absent/manifests/1": dial tcp 127.0.0.1:1: connect: connection
      refused'
    observedGeneration: 1
    reason: ImagePullFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:27:29Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:27:29Z"
    message: 'image localhost:1/absent:1 cannot be pulled; see to the registry, or
      to the operator''s --runtime-image: failed to pull and unpack image "localhost:1/absent:1":
      failed to resolve reference "localhost:1/absent:1": failed to do request: Head
      "http://localhost:1/v2/absent/manifests/1": dial tcp 127.0.0.1:1: connect: connection
      refused'
    observedGeneration: 1
    reason: ImagePullFailed
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: 31d056d86935fbc6
    image: localhost:1/absent:1
    name: unpulled-98da26c9-9b057a
    replicas: 1
    revision: unpulled-98da26c9
    since: "2026-12-31T08:27:30.397739Z"
    state: Removing
  instancesStarted: 1
  observedGeneration: 1
  originalUID: ab762968-9283-4abb-8f36-2352b73c1ab0
  path: /e2e-record-2pkzk/unpulled
  phase: Pending
  rollout:
    revision: unpulled-98da26c9
    since: "2026-12-31T08:27:30.398831Z"
    stage: ImagePullFailed
    startedAt: "2026-12-31T08:27:29.546423Z"
    traceID: bb343fdfb6b24d116cb57d82ed9d3ad6
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-2pkzk/unpulled
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:34925/e2e-record-2pkzk/unpulled
