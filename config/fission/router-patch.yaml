# Fission's chart has no value for a preStop hook. Without one, a router that stops drops the calls that are still sent to it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
spec:
  template:
    spec:
      containers:
        - name: router
          lifecycle:
            preStop:
              sleep: {seconds: 5}
