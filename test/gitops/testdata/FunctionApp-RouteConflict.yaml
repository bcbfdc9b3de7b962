# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: routeconflict
  namespace: e2e-record-kzfml
  resourceVersion: "4524"
  uid: 1eaefd64-ad12-4373-8a46-2859b7dd3512
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
  route:
    path: /e2e-record-kzfml/contested
status:
  blockedAt: "2026-12-31T13:41:35.107372Z"
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:35Z"
    message: FunctionApp holder already serves /e2e-record-kzfml/contested; change
      either route
    observedGeneration: 1
    reason: RouteConflict
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:35Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:35Z"
    message: FunctionApp holder already serves /e2e-record-kzfml/contested; change
      either route
    observedGeneration: 1
    reason: RouteConflict
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: 1eaefd64-ad12-4373-8a46-2859b7dd3512
  phase: Pending
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
