def greeting(name) = "Hello, #{name}, from v1"
