# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:13:20Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: revisionnotfound
  namespace: e2e-record-lgkmp
  resourceVersion: "8307"
  uid: 9695cc02-95da-477b-9861-300463d3f450
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
  pinnedRevision: revisionnotfound-12345678
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:13:20Z"
    message: this app has no revision "revisionnotfound-12345678"; kubectl fnapp history
      revisionnotfound lists those that it has
    observedGeneration: 1
    reason: RevisionNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:13:20Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:13:20Z"
    message: this app has no revision "revisionnotfound-12345678"; kubectl fnapp history
      revisionnotfound lists those that it has
    observedGeneration: 1
    reason: RevisionNotFound
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: this app has no revision "revisionnotfound-12345678"; kubectl fnapp history
      revisionnotfound lists those that it has
    reason: RevisionNotFound
  observedGeneration: 1
  path: /e2e-record-lgkmp/revisionnotfound
  phase: Failed
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-lgkmp/revisionnotfound
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:33655/e2e-record-lgkmp/revisionnotfound
