apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: functionapp-operator
  namespace: functionapp-system
  labels:
    app.kubernetes.io/part-of: functionapp
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: functionapp-operator
