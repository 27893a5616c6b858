// Command empty does nothing. Its time is what any Go program pays to start.
package main

func main() {}
