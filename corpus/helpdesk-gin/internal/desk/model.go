// Package desk holds the rules of the support desk.
package desk

import (
	"errors"
	"strings"
)

var (
	ErrNotFound    = errors.New("not found")
	ErrForbidden   = errors.New("forbidden")
	ErrWrongStatus = errors.New("ticket status does not allow this")
	ErrAtCapacity  = errors.New("agent is at capacity")
	ErrNoSubject   = errors.New("subject is blank")
	ErrTooManyOpen = errors.New("too many open tickets")
	ErrPagerDown   = errors.New("on-call could not be paged")
)

type Role string

const (
	RoleCustomer Role = "customer"
	RoleAgent    Role = "agent"
	RoleAdmin    Role = "admin"
)

type Status string

const (
	StatusOpen     Status = "open"
	StatusAssigned Status = "assigned"
	StatusResolved Status = "resolved"
	StatusClosed   Status = "closed"
)

const (
	standardResponseHours = 24
	urgentResponseHours   = 4
	premiumSpeedUp        = 2
)

type User struct {
	ID       string `json:"id"`
	Role     Role   `json:"role"`
	Premium  bool   `json:"premium"`
	Capacity int    `json:"capacity"`
}

type Comment struct {
	AuthorID string `json:"authorId"`
	Text     string `json:"text"`
}

type Ticket struct {
	ID            string    `json:"id"`
	CustomerID    string    `json:"customerId"`
	AssigneeID    string    `json:"assigneeId,omitempty"`
	Subject       string    `json:"subject"`
	Product       string    `json:"product"`
	Status        Status    `json:"status"`
	Urgent        bool      `json:"urgent"`
	ResponseHours int       `json:"responseHours"`
	Comments      []Comment `json:"-"`
}

// NewTicket starts a ticket in the open state.
func NewTicket(customer User, subject, product string) (Ticket, error) {
	if strings.TrimSpace(subject) == "" {
		return Ticket{}, ErrNoSubject
	}
	return Ticket{
		CustomerID:    customer.ID,
		Subject:       subject,
		Product:       product,
		Status:        StatusOpen,
		ResponseHours: ResponseHours(false, customer.Premium),
	}, nil
}

// Active reports whether someone still has to work on the ticket.
func (t Ticket) Active() bool {
	return t.Status == StatusOpen || t.Status == StatusAssigned
}

// ResponseHours is how long the desk may take to answer.
func ResponseHours(urgent, premium bool) int {
	if urgent {
		return urgentResponseHours
	}
	if premium {
		return standardResponseHours / premiumSpeedUp
	}
	return standardResponseHours
}
