package desk_test

import (
	"errors"
	"testing"

	"example.com/helpdesk/internal/desk"
	"example.com/helpdesk/internal/local"
)

func TestPremiumHalvesTheResponseTime(t *testing.T) {
	if hours := desk.ResponseHours(false, true); hours != 12 {
		t.Fatalf("got %d hours", hours)
	}
}

func TestEscalationIsUndoneWhenNobodyIsPaged(t *testing.T) {
	store := local.SeededStore()
	_, err := desk.NewService(store, local.Notifier{}).Escalate("2")
	if !errors.Is(err, desk.ErrPagerDown) {
		t.Fatalf("got %v", err)
	}
	if ticket, _ := store.Ticket("2"); ticket.Urgent {
		t.Fatal("the ticket stayed urgent")
	}
}
