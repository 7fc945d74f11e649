package desk

import "fmt"

const maxActivePerCustomer = 3

type Store interface {
	Ticket(id string) (Ticket, bool)
	Tickets(keep func(Ticket) bool) []Ticket
	SaveTicket(ticket Ticket) Ticket
	User(id string) (User, bool)
	SaveUser(user User)
}

type Notifier interface {
	SendMail(userID, subject string)
	PageOnCall(product string) error
}

type Service struct {
	store    Store
	notifier Notifier
}

func NewService(store Store, notifier Notifier) *Service {
	return &Service{store: store, notifier: notifier}
}

func (s *Service) List(user User) []Ticket {
	return s.store.Tickets(func(t Ticket) bool { return user.Role != RoleCustomer || t.CustomerID == user.ID })
}

func (s *Service) find(id string) (Ticket, error) {
	ticket, ok := s.store.Ticket(id)
	if !ok {
		return Ticket{}, fmt.Errorf("ticket %s: %w", id, ErrNotFound)
	}
	return ticket, nil
}

func (s *Service) Get(id string, user User) (Ticket, error) {
	ticket, err := s.find(id)
	if err != nil {
		return Ticket{}, err
	}
	if user.Role == RoleCustomer && ticket.CustomerID != user.ID {
		return Ticket{}, ErrForbidden
	}
	return ticket, nil
}

func (s *Service) Open(customer User, subject, product string) (Ticket, error) {
	active := s.store.Tickets(func(t Ticket) bool { return t.CustomerID == customer.ID && t.Active() })
	if !customer.Premium && len(active) >= maxActivePerCustomer {
		return Ticket{}, ErrTooManyOpen
	}
	ticket, err := NewTicket(customer, subject, product)
	if err != nil {
		return Ticket{}, err
	}
	ticket = s.store.SaveTicket(ticket)
	s.notifier.SendMail(customer.ID, "We received your ticket")
	return ticket, nil
}

func (s *Service) Claim(id string, agent User) (Ticket, error) {
	ticket, err := s.find(id)
	if err != nil {
		return Ticket{}, err
	}
	if ticket.Status != StatusOpen {
		return Ticket{}, ErrWrongStatus
	}
	assigned := s.store.Tickets(func(t Ticket) bool { return t.AssigneeID == agent.ID && t.Active() })
	if len(assigned) >= agent.Capacity {
		return Ticket{}, ErrAtCapacity
	}
	ticket.Status = StatusAssigned
	ticket.AssigneeID = agent.ID
	return s.store.SaveTicket(ticket), nil
}

func (s *Service) Escalate(id string) (Ticket, error) {
	ticket, err := s.find(id)
	if err != nil {
		return Ticket{}, err
	}
	if !ticket.Active() {
		return Ticket{}, ErrWrongStatus
	}
	previous := ticket
	ticket.Urgent = true
	ticket.ResponseHours = ResponseHours(true, false)
	// Saved before paging, so that whoever is paged finds it urgent.
	s.store.SaveTicket(ticket)
	if err := s.notifier.PageOnCall(ticket.Product); err != nil {
		s.store.SaveTicket(previous)
		return Ticket{}, fmt.Errorf("%w: %v", ErrPagerDown, err)
	}
	return ticket, nil
}

func (s *Service) Resolve(id string, agent User) (Ticket, error) {
	ticket, err := s.find(id)
	if err != nil {
		return Ticket{}, err
	}
	if ticket.Status != StatusAssigned {
		return Ticket{}, ErrWrongStatus
	}
	if ticket.AssigneeID != agent.ID && agent.Role != RoleAdmin {
		return Ticket{}, ErrForbidden
	}
	ticket.Status = StatusResolved
	s.store.SaveTicket(ticket)
	s.notifier.SendMail(ticket.CustomerID, "Your ticket is resolved")
	return ticket, nil
}

func (s *Service) Close(id string, user User) (Ticket, error) {
	ticket, err := s.Get(id, user)
	if err != nil {
		return Ticket{}, err
	}
	if ticket.Status != StatusResolved {
		return Ticket{}, ErrWrongStatus
	}
	ticket.Status = StatusClosed
	return s.store.SaveTicket(ticket), nil
}

func (s *Service) AddComment(id string, author User, text string) (Comment, error) {
	ticket, err := s.Get(id, author)
	if err != nil {
		return Comment{}, err
	}
	if ticket.Status == StatusClosed {
		return Comment{}, ErrWrongStatus
	}
	if ticket.Status == StatusResolved && author.Role == RoleCustomer {
		ticket.Status = StatusAssigned
	}
	comment := Comment{AuthorID: author.ID, Text: text}
	ticket.Comments = append(ticket.Comments, comment)
	s.store.SaveTicket(ticket)
	return comment, nil
}

func (s *Service) SetCapacity(agentID string, capacity int) error {
	agent, ok := s.store.User(agentID)
	if !ok || agent.Role != RoleAgent {
		return fmt.Errorf("agent %s: %w", agentID, ErrNotFound)
	}
	agent.Capacity = capacity
	s.store.SaveUser(agent)
	return nil
}
