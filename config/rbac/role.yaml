---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: operator
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - limitranges
  - namespaces
  - resourcequotas
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - delete
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - delete
  - get
  - list
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - fission.io
  resources:
  - environments
  - functions
  - httptriggers
  - packages
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - fission.io
  resources:
  - fissiontenants
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - functionapp.dev
  resources:
  - functionapps
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - functionapp.dev
  resources:
  - functionapps/finalizers
  - functionapps/status
  - functionrevisions/status
  verbs:
  - update
- apiGroups:
  - functionapp.dev
  resources:
  - functionrevisions
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - functionapp.dev
  resources:
  - functiontenants
  verbs:
  - get
  - list
  - watch
