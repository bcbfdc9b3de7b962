# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: invalidsource
  namespace: e2e-record-kzfml
  resourceVersion: "4508"
  uid: 46ae7745-74c6-4839-8723-03d53e2b9c34
spec:
  code:
    configMapRef:
      name: invalid
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:35Z"
    message: the code is empty; put the function in main.py
    observedGeneration: 1
    reason: InvalidSource
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:35Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:35Z"
    message: the code is empty; put the function in main.py
    observedGeneration: 1
    reason: InvalidSource
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: the code is empty; put the function in main.py
    reason: InvalidSource
  observedGeneration: 1
  originalUID: 46ae7745-74c6-4839-8723-03d53e2b9c34
  path: /e2e-record-kzfml/invalidsource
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
    path: /e2e-record-kzfml/invalidsource
  url: http://127.0.0.1:41507/e2e-record-kzfml/invalidsource
