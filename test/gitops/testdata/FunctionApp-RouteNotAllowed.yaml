# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: routenotallowed
  namespace: e2e-record-kzfml
  resourceVersion: "4457"
  uid: b5e4328e-87a0-41c1-aec6-46cd7e175522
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
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: paths under /default/ belong to namespace default; choose another route.path
    observedGeneration: 1
    reason: RouteNotAllowed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:34Z"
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
  originalUID: b5e4328e-87a0-41c1-aec6-46cd7e175522
  phase: Failed
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
