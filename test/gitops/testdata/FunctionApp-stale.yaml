# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-t4v4n/hello","uid":"874ab6a6-4cc7-4c34-b145-ec8eae63438f","stable":{"revision":"hello-cb774d9f","instance":"hello-cb774d9f-e9de69","makeup":"6d03140a6677cbed"},"history":{"hello-cb774d9f":{"number":1}}}'
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-t4v4n
  resourceVersion: "4297"
  uid: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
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
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: Revision hello-cb774d9f has all traffic
    observedGeneration: 1
    reason: Deployed
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: Revision hello-cb774d9f is serving calls
    observedGeneration: 1
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:32Z"
    message: The pods run the current runtime image and Secret values
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: UpToDate
  confirmedRouting: 4ee473279702180c
  instances:
  - guard: 21c4fc17bd1a8624
    image: localhost/python-env:local
    name: hello-cb774d9f-e9de69
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-31T13:41:32.710359Z"
    state: Serving
  instancesStarted: 1
  observedGeneration: 1
  originalUID: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  path: /e2e-record-t4v4n/hello
  phase: Ready
  rollout:
    outcome: Promoted
    revision: hello-cb774d9f
    since: "2026-12-31T13:41:32.870297Z"
    startedAt: "2026-12-31T13:41:28.828359Z"
    traceID: b7e81525aa70bc2867908392ef10350c
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-t4v4n/hello
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  stable:
    functionName: hello-cb774d9f-e9de69
    revision: hello-cb774d9f
    weight: 100
  url: http://127.0.0.1:41507/e2e-record-t4v4n/hello
