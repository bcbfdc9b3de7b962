# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:16:57Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unpulled
  namespace: e2e-record-2sbl4
  resourceVersion: "11442"
  uid: 4e8fd267-1de1-4f72-ba8d-bea3654c5d67
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
status:
  blockedAt: "2026-12-25T09:17:01.490825Z"
  candidate:
    revision: unpulled-98da26c9
    setback:
      attempts: 1
      makeup:
        guard: d5561c2adcda582b
        image: localhost:1/absent:1
      message: 'image localhost:1/absent:1 cannot be pulled; see to the registry,
        or to the operator''s --runtime-image: failed to pull and unpack image "localhost:1/absent:1":
        failed to resolve reference "localhost:1/absent:1": failed to do request:
        Head "http://localhost:1/v2/absent/manifests/1": dial tcp 127.0.0.1:1: connect:
        connection refused'
      reason: ImagePullFailed
      retryAt: "2026-12-25T09:17:03.490825Z"
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-25T09:16:59Z"
    message: namespace e2e-record-2sbl4 has no Fission executor; install Fission's
      chart there, or set the operator's --fission-namespace
    observedGeneration: 1
    reason: FissionNotInstalled
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:16:59Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:16:59Z"
    message: namespace e2e-record-2sbl4 has no Fission executor; install Fission's
      chart there, or set the operator's --fission-namespace
    observedGeneration: 1
    reason: FissionNotInstalled
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: d5561c2adcda582b
    image: localhost:1/absent:1
    name: unpulled-98da26c9-26063d
    replicas: 1
    revision: unpulled-98da26c9
    since: "2026-12-25T09:17:03.491350Z"
    state: Starting
  instancesStarted: 2
  observedGeneration: 1
  path: /e2e-record-2sbl4/unpulled
  phase: Pending
  rollout:
    revision: unpulled-98da26c9
    since: "2026-12-25T09:17:06.456912Z"
    stage: FissionNotInstalled
    startedAt: "2026-12-25T09:16:59.268457Z"
    traceID: 5e2cf252d8a2558e7b843d0b36cc9427
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-2sbl4/unpulled
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:33655/e2e-record-2sbl4/unpulled
