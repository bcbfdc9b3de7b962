spec:
  server: {readyPath: /healthz}
