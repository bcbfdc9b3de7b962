# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:42:41Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unknown
  namespace: e2e-record-gxx2x
  resourceVersion: "5558"
  uid: 4df8581a-91c7-42ef-ba0b-b1dc56334c63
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
  - lastTransitionTime: "2026-12-31T13:42:42Z"
    message: 'language "cobol" is not known; use one of: go, nodejs, perl, php, python,
      ruby'
    observedGeneration: 1
    reason: UnknownLanguage
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:42:42Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:42:42Z"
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
  originalUID: 4df8581a-91c7-42ef-ba0b-b1dc56334c63
  path: /e2e-record-gxx2x/unknown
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
    path: /e2e-record-gxx2x/unknown
  url: http://127.0.0.1:41507/e2e-record-gxx2x/unknown
