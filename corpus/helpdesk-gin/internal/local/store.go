// Package local provides storage and notifications that need no other process.
package local

import (
	"strconv"
	"sync"

	"example.com/helpdesk/internal/desk"
)

type Store struct {
	mu       sync.RWMutex
	tickets  []desk.Ticket
	users    map[string]desk.User
	sessions map[string]string
}

func SeededStore() *Store {
	s := &Store{users: map[string]desk.User{}, sessions: map[string]string{}}
	for _, user := range []desk.User{
		{ID: "customer-1", Role: desk.RoleCustomer},
		{ID: "customer-2", Role: desk.RoleCustomer, Premium: true},
		{ID: "agent-1", Role: desk.RoleAgent, Capacity: 5},
		{ID: "agent-2", Role: desk.RoleAgent, Capacity: 1},
		{ID: "admin-1", Role: desk.RoleAdmin},
	} {
		s.SaveUser(user)
		s.sessions["token-"+user.ID] = user.ID
	}
	for _, ticket := range []desk.Ticket{
		{CustomerID: "customer-1", Subject: "Cannot sign in", Product: "web", Status: desk.StatusOpen},
		{CustomerID: "customer-1", Subject: "Export is slow", Product: "desktop", Status: desk.StatusAssigned, AssigneeID: "agent-2"},
		{CustomerID: "customer-1", Subject: "Wrong invoice", Product: "web", Status: desk.StatusClosed},
	} {
		s.SaveTicket(ticket)
	}
	return s
}

func (s *Store) Ticket(id string) (desk.Ticket, bool) {
	found := s.Tickets(func(t desk.Ticket) bool { return t.ID == id })
	if len(found) == 0 {
		return desk.Ticket{}, false
	}
	return found[0], true
}

func (s *Store) Tickets(keep func(desk.Ticket) bool) []desk.Ticket {
	s.mu.RLock()
	defer s.mu.RUnlock()
	kept := []desk.Ticket{}
	for _, ticket := range s.tickets {
		if keep(ticket) {
			kept = append(kept, ticket)
		}
	}
	return kept
}

func (s *Store) SaveTicket(ticket desk.Ticket) desk.Ticket {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.tickets {
		if s.tickets[i].ID == ticket.ID {
			s.tickets[i] = ticket
			return ticket
		}
	}
	ticket.ID = strconv.Itoa(len(s.tickets) + 1)
	s.tickets = append(s.tickets, ticket)
	return ticket
}

func (s *Store) User(id string) (desk.User, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	user, ok := s.users[id]
	return user, ok
}

func (s *Store) UserByToken(token string) (desk.User, bool) {
	return s.User(s.sessions[token])
}

func (s *Store) SaveUser(user desk.User) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users[user.ID] = user
}
