# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: routenotallowed
  namespace: e2e-record-crm2t
  resourceVersion: "58659"
  uid: d726e1c8-6964-419f-a6b1-8edcfb2a9b4d
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
  route:
    path: /default/taken
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: paths under /default/ belong to namespace default; choose another route.path
    observedGeneration: 1
    reason: RouteNotAllowed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: paths under /default/ belong to namespace default; choose another route.path
    observedGeneration: 1
    reason: RouteNotAllowed
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: paths under /default/ belong to namespace default; choose another route.path
    reason: RouteNotAllowed
  observedGeneration: 1
  originalUID: d726e1c8-6964-419f-a6b1-8edcfb2a9b4d
  phase: Failed
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
