spec:
  env:
    - name: WEBHOOK_SECRET
      valueFrom:
        secretKeyRef: {name: github-webhook, key: secret}
  route: {methods: [POST]}
