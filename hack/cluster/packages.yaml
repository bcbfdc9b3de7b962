# The package registry that the builder images use. builders.sh fills in the @NAMES@.
apiVersion: v1
kind: Namespace
metadata:
  name: packages
  labels: {fission.io/enabled: "false"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: registry, namespace: packages}
spec:
  selector:
    matchLabels: {app: registry}
  template:
    metadata:
      labels: {app: registry}
    spec:
      containers:
        - name: registry
          image: "@IMAGE@"
          args: [":8080", "@URL@"]
          readinessProbe:
            tcpSocket: {port: 8080}
---
apiVersion: v1
kind: Service
metadata: {name: registry, namespace: packages}
spec:
  selector: {app: registry}
  ports: [{port: 80, targetPort: 8080}]
