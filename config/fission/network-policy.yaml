# Only for a Fission with networkPolicy.enabled, whose own policies shut the operator out of these two.
# Without those policies, these would shut everything else out.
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
