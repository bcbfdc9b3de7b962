# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:42:41Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unpulled
  namespace: e2e-record-gxx2x
  resourceVersion: "5602"
  uid: ae3457bb-24b1-48f2-ac47-3d4a9f285402
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
status:
  blockedAt: "2026-12-31T13:42:43.045662Z"
  candidate:
    revision: unpulled-98da26c9
    setback:
      attempts: 1
      makeup:
        guard: 07c0c7f9832a3d5c
        image: localhost:1/absent:1
      message: 'image localhost:1/absent:1 cannot be pulled; check the registry, or
        the operator''s --runtime-image: failed to pull and unpack image "localhost:1/absent:1":
        failed to resolve reference "localhost:1/absent:1": failed to do request:
        Head "http://localhost:1/v2/absent/manifests/1": dial tcp 127.0.0.1:1: connect:
        connection refused'
      reason: ImagePullFailed
      retryAt: "2026-12-31T13:42:45.045662Z"
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T13:42:42Z"
    message: 'image localhost:1/absent:1 cannot be pulled; check the registry, or
      the operator''s --runtime-image: failed to pull and unpack image "localhost:1/absent:1":
      failed to resolve reference "localhost:1/absent:1": failed to do request: Head
      "http://localhost:1/v2/absent/manifests/1": dial tcp 127.0.0.1:1: connect: connection
      refused'
    observedGeneration: 1
    reason: ImagePullFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:42:42Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:42:42Z"
    message: 'image localhost:1/absent:1 cannot be pulled; check the registry, or
      the operator''s --runtime-image: failed to pull and unpack image "localhost:1/absent:1":
      failed to resolve reference "localhost:1/absent:1": failed to do request: Head
      "http://localhost:1/v2/absent/manifests/1": dial tcp 127.0.0.1:1: connect: connection
      refused'
    observedGeneration: 1
    reason: ImagePullFailed
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: 07c0c7f9832a3d5c
    image: localhost:1/absent:1
    name: unpulled-98da26c9-e755f7
    replicas: 1
    revision: unpulled-98da26c9
    since: "2026-12-31T13:42:43.045662Z"
    state: Removing
  instancesStarted: 1
  observedGeneration: 1
  originalUID: ae3457bb-24b1-48f2-ac47-3d4a9f285402
  path: /e2e-record-gxx2x/unpulled
  phase: Pending
  rollout:
    revision: unpulled-98da26c9
    since: "2026-12-31T13:42:43.046867Z"
    stage: ImagePullFailed
    startedAt: "2026-12-31T13:42:42.230669Z"
    traceID: eefb9abe8aa4a57bbf94ed76ef066116
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-gxx2x/unpulled
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:41507/e2e-record-gxx2x/unpulled
