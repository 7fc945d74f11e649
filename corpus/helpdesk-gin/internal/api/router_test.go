package api

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"example.com/helpdesk/internal/desk"
	"example.com/helpdesk/internal/local"
)

func serve(request *http.Request, userID string) *httptest.ResponseRecorder {
	store := local.SeededStore()
	request.Header.Set("Authorization", "Bearer token-"+userID)
	response := httptest.NewRecorder()
	NewRouter(desk.NewService(store, local.Notifier{}), store).ServeHTTP(response, request)
	return response
}

func TestAgentClaimsAnOpenTicket(t *testing.T) {
	response := serve(httptest.NewRequest(http.MethodPost, "/api/v1/tickets/1/claim", nil), "agent-1")
	if response.Code != http.StatusOK {
		t.Fatalf("got %d", response.Code)
	}
}

func TestUnresolvedTicketCannotBeClosed(t *testing.T) {
	response := serve(httptest.NewRequest(http.MethodPost, "/api/v1/tickets/1/close", nil), "customer-1")
	if response.Code != http.StatusConflict {
		t.Fatalf("got %d", response.Code)
	}
}
