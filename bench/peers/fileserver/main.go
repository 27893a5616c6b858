// Command fileserver serves a folder with http.FileServer on a free port of loopback, and prints its URL.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("http://" + listener.Addr().String())
	log.Fatal(http.Serve(listener, http.FileServer(http.Dir(os.Args[1]))))
}
