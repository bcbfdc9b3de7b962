package lib

func Greeting(name string) string { return "Hello, " + name + ", from v1" }
