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
  - nodes
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - limitranges
  - resourcequotas
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - delete
  - deletecollection
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - deletecollection
  - list
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - functionapp-writers
  resources:
  - validatingadmissionpolicies
  - validatingadmissionpolicybindings
  verbs:
  - create
  - delete
  - get
  - patch
  - update
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - functionrevisions.functionapp.dev
  resources:
  - customresourcedefinitions
  verbs:
  - get
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - functiontenants.functionapp.dev
  resources:
  - customresourcedefinitions
  verbs:
  - get
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - delete
  - deletecollection
  - get
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - deployments/scale
  verbs:
  - patch
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - deletecollection
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - deletecollection
  - get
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
  - fission.io
  resources:
  - functions
  - timetriggers
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - fission.io
  resources:
  - functions/status
  verbs:
  - update
- apiGroups:
  - fission.io
  resources:
  - kuberneteswatchtriggers
  - messagequeuetriggers
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - functionapp.dev
  resources:
  - functionapps
  - functiontenants
  verbs:
  - delete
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
  - functiontenants/finalizers
  - functiontenants/status
  - namespacecleanuppolicies/status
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
  - namespacecleanuppolicies
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - networkpolicies
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - create
  - delete
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - functionapp-tenant-owner
  - functionapp-tenant-secrets
  resources:
  - clusterroles
  verbs:
  - bind
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
