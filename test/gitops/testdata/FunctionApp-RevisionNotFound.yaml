# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: revisionnotfound
  namespace: e2e-record-kzfml
  resourceVersion: "4472"
  uid: 0decab47-aa69-4b86-af95-3e3a2f0a3317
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
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: this app has no revision "revisionnotfound-12345678"; kubectl fnapp history
      revisionnotfound lists those that it has
    observedGeneration: 1
    reason: RevisionNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:34Z"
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
  originalUID: 0decab47-aa69-4b86-af95-3e3a2f0a3317
  path: /e2e-record-kzfml/revisionnotfound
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
    path: /e2e-record-kzfml/revisionnotfound
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:41507/e2e-record-kzfml/revisionnotfound
