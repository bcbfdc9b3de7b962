# These extend Kubernetes' own view, edit and admin roles. Only the operator writes revisions.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [functionapp.dev]
    resources: [functionapps, functionrevisions]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [functionapp.dev]
    resources: [functionapps]
    verbs: [create, update, patch, delete, deletecollection]
