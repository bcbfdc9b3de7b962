#!/bin/sh
# Answers the one request on standard input. nc runs this for each connection.

read -r _ path _ || exit 0
length=0
while read -r name value && [ "$name" != "$(printf '\r')" ]; do
  [ "$name" != Content-Length: ] || length=${value%?}
done

reply() { printf 'HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %d\r\n%b\r\n%s' "$1" ${#2} "${3:-}" "$2"; }

case $path in
  /) reply "200 OK" "Hello from sh" ;;
  /healthz) reply "200 OK" ok ;;
  /status) reply "302 Found" "" 'Location: /healthz\r\n' ;;
  /greet) reply "200 OK" "$(head -c "$length" | sed 's/"name": *"/"greeting": "Hello, /')" 'Content-Type: application/json\r\n' ;;
  *) reply "404 Not Found" "Not found" ;;
esac
