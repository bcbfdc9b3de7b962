apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: webhook-certificate
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [functionapp-validation]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: webhook-certificate
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: webhook-certificate}
subjects:
  - {kind: ServiceAccount, name: operator, namespace: system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: webhook-certificate
  namespace: system
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [functionapp-webhook-certificate]
    verbs: [get, update]
  # RBAC cannot limit create by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: webhook-certificate
  namespace: system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: webhook-certificate}
subjects:
  - {kind: ServiceAccount, name: operator, namespace: system}
