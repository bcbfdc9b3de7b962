def greeting(name):
    return f"Hello, {name}, from v1"
