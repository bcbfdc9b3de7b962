apiVersion: v1
kind: Service
metadata:
  name: metrics
  namespace: system
  labels:
    app.kubernetes.io/name: functionapp-operator
spec:
  selector:
    app.kubernetes.io/name: functionapp-operator
  ports:
    - {name: metrics, port: 8443, targetPort: metrics}
