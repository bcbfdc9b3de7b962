# Apply this only if Fission has networkPolicy.enabled, since its policies block the operator from the executor and storagesvc.
# Without Fission's policies, these would block every other caller.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: functionapp-operator-to-executor
  namespace: fission
spec:
  podSelector:
    matchLabels: {svc: executor}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: functionapp-system}
      ports:
        - {port: 8888}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: functionapp-operator-to-storage
  namespace: fission
spec:
  podSelector:
    matchLabels: {svc: storagesvc}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: functionapp-system}
      ports:
        - {port: 8000}
