# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: invalidsource
  namespace: e2e-record-crm2t
  resourceVersion: "58701"
  uid: 3e3ebd3b-94cb-4748-b48d-45361410dfd3
spec:
  code:
    configMapRef:
      name: invalid
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: the code is empty; put the function in main.py
    observedGeneration: 1
    reason: InvalidSource
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:18Z"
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
  originalUID: 3e3ebd3b-94cb-4748-b48d-45361410dfd3
  path: /e2e-record-crm2t/invalidsource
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
    path: /e2e-record-crm2t/invalidsource
  url: http://127.0.0.1:34925/e2e-record-crm2t/invalidsource
