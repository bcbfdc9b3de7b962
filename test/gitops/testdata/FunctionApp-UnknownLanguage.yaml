# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:16:57Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: unknown
  namespace: e2e-record-2sbl4
  resourceVersion: "11280"
  uid: ab2fbbe2-0345-40e7-8d25-fd32926e815b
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
  - lastTransitionTime: "2026-12-25T09:16:59Z"
    message: 'language "cobol" is not known; use one of: go, nodejs, python'
    observedGeneration: 1
    reason: UnknownLanguage
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:16:59Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:16:59Z"
    message: 'language "cobol" is not known; use one of: go, nodejs, python'
    observedGeneration: 1
    reason: UnknownLanguage
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: 'language "cobol" is not known; use one of: go, nodejs, python'
    reason: UnknownLanguage
  observedGeneration: 1
  path: /e2e-record-2sbl4/unknown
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
    path: /e2e-record-2sbl4/unknown
  url: http://127.0.0.1:33655/e2e-record-2sbl4/unknown
