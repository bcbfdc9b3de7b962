# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: referencenotfound
  namespace: e2e-record-crm2t
  resourceVersion: "58715"
  uid: f1d2107a-4e66-478a-ab1e-de5cd2a52e88
spec:
  code:
    configMapRef:
      name: absent
  language: python
status:
  blockedAt: "2026-12-31T08:26:18.612262Z"
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: f1d2107a-4e66-478a-ab1e-de5cd2a52e88
  path: /e2e-record-crm2t/referencenotfound
  phase: Pending
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-crm2t/referencenotfound
  url: http://127.0.0.1:34925/e2e-record-crm2t/referencenotfound
