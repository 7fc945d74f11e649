// Command helpdesk serves the support desk's API.
package main

import (
	"log"
	"os"

	"example.com/helpdesk/internal/api"
	"example.com/helpdesk/internal/desk"
	"example.com/helpdesk/internal/local"
)

func main() {
	port := os.Getenv("PORT")
	if port == "" {
		port = "8080"
	}
	store := local.SeededStore()
	service := desk.NewService(store, local.Notifier{})
	log.Fatal(api.NewRouter(service, store).Run("127.0.0.1:" + port))
}
