# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-zf9zz/hello","uid":"893f1556-6bde-44ea-bf77-28772b55da7a","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-8dea2b","makeup":"078c71aed0fc8c4e"},"history":{"hello-cb774d9f":{"number":1}}}'
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-zf9zz
  resourceVersion: "58885"
  uid: 893f1556-6bde-44ea-bf77-28772b55da7a
spec:
  canary:
    weight: 10
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v2"
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: Revision hello-cb774d9f has all traffic
    observedGeneration: 1
    reason: Deployed
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: Revision hello-cb774d9f answers
    observedGeneration: 1
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:20Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: UpToDate
  confirmedRouting: 86e93d5ee7cefec7
  instances:
  - guard: 8ad68967b3865644
    image: localhost/python-env:local
    name: hello-cb774d9f-8dea2b
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T08:26:20.223588Z"
    state: Serving
  instancesStarted: 1
  observedGeneration: 1
  originalUID: 893f1556-6bde-44ea-bf77-28772b55da7a
  path: /e2e-record-zf9zz/hello
  phase: Ready
  rollout:
    outcome: Promoted
    revision: hello-cb774d9f
    since: "2026-12-31T08:26:20.775062Z"
    startedAt: "2026-12-31T08:26:15.565099Z"
    traceID: de1ef4b214fd4e6dda1243834fff503e
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-zf9zz/hello
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  stable:
    functionName: hello-cb774d9f-8dea2b
    revision: hello-cb774d9f
    weight: 100
  url: http://127.0.0.1:34925/e2e-record-zf9zz/hello
