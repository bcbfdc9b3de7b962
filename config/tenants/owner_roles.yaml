# The operator binds these, by their prefixed names, in each tenant's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenant-owner
rules:
  - apiGroups: [functionapp.dev]
    resources: [functionapps]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [functionapp.dev]
    resources: [functionrevisions]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods, events, resourcequotas, limitranges]
    verbs: [get, list, watch]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
  # kubectl fnapp status and invoke ask an app's pods this way. An owner's code can reach the same ports on localhost.
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
  # Under a RoleBinding this reaches only the tenant's own namespace, which shows its deadline.
  - apiGroups: [""]
    resources: [namespaces, pods/log]
    verbs: [get]
---
# Kept apart, because it is withheld where the namespace holds Fission's master key.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenant-secrets
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, patch, delete]
  # This allows nothing. The admission policy beside this file tells owners by it.
  - apiGroups: [functionapp.dev]
    resources: [functiontenants]
    verbs: [own]
