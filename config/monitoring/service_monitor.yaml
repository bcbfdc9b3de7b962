apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: functionapp-operator
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: functionapp-operator
  endpoints:
    - port: metrics
      scheme: https
      # The label namespace is an app's, and must not give way to the operator's.
      honorLabels: true
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      # The operator makes its own certificate at each start.
      tlsConfig: {insecureSkipVerify: true}
