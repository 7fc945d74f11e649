package local

import (
	"fmt"
	"log"
)

var onCall = map[string]string{"web": "agent-1", "mobile": "agent-2"}

// Notifier writes to the log what a deployment would send.
type Notifier struct{}

func (Notifier) SendMail(userID, subject string) {
	log.Printf("mail to %s: %s", userID, subject)
}

func (Notifier) PageOnCall(product string) error {
	agentID, ok := onCall[product]
	if !ok {
		return fmt.Errorf("nobody is on call for %s", product)
	}
	log.Printf("paging %s", agentID)
	return nil
}
