apiVersion: v1
kind: Service
metadata:
  name: webhook
  namespace: system
  labels:
    app.kubernetes.io/name: functionapp-operator
spec:
  selector:
    app.kubernetes.io/name: functionapp-operator
  ports:
    - {name: https, port: 443, targetPort: webhook}
