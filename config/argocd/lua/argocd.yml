# For the linter: the globals that Argo CD gives a script.
base: lua51
globals:
  obj: {any: true}
  string: {removed: true}
  math: {removed: true}
  io: {removed: true}
  os: {removed: true}
