# The administrator must allow this image.
spec:
  runtime: {image: "busybox:1.37"}
  server:
    command: [busybox, nc, -ll, -p, $PORT, -e, ./answer.sh]
