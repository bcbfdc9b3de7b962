# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:27:23Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unknown
  namespace: e2e-record-2pkzk
  resourceVersion: "60110"
  uid: c414f6ff-dc65-4b73-b46b-ec8746982de7
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: cobol
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:27:29Z"
    message: 'language "cobol" is not known; use one of: go, nodejs, perl, php, python,
      ruby'
    observedGeneration: 1
    reason: UnknownLanguage
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:27:29Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:27:29Z"
    message: 'language "cobol" is not known; use one of: go, nodejs, perl, php, python,
      ruby'
    observedGeneration: 1
    reason: UnknownLanguage
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: 'language "cobol" is not known; use one of: go, nodejs, perl, php, python,
      ruby'
    reason: UnknownLanguage
  observedGeneration: 1
  originalUID: c414f6ff-dc65-4b73-b46b-ec8746982de7
  path: /e2e-record-2pkzk/unknown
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
    path: /e2e-record-2pkzk/unknown
  url: http://127.0.0.1:34925/e2e-record-2pkzk/unknown
