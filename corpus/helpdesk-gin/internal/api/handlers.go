package api

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"example.com/helpdesk/internal/desk"
)

type Handler struct {
	service *desk.Service
}

type openTicketRequest struct {
	Subject string `json:"subject" binding:"required,max=120"`
	Product string `json:"product" binding:"oneof=web mobile desktop"`
}

type commentRequest struct {
	Text string `json:"text" binding:"required,max=2000"`
}

type capacityRequest struct {
	Capacity int `json:"capacity" binding:"gte=1,lte=20"`
}

func (h *Handler) ListTickets(c *gin.Context) {
	c.JSON(http.StatusOK, h.service.List(currentUser(c)))
}

func (h *Handler) OpenTicket(c *gin.Context) {
	var request openTicketRequest
	if err := c.ShouldBindJSON(&request); err != nil {
		c.JSON(http.StatusBadRequest, gin.H{"error": err.Error()})
		return
	}
	ticket, err := h.service.Open(currentUser(c), request.Subject, request.Product)
	if err != nil {
		respondError(c, err)
		return
	}
	c.JSON(http.StatusCreated, ticket)
}

func (h *Handler) GetTicket(c *gin.Context) {
	ticket, err := h.service.Get(c.Param("id"), currentUser(c))
	respondTicket(c, ticket, err)
}

func (h *Handler) ClaimTicket(c *gin.Context) {
	ticket, err := h.service.Claim(c.Param("id"), currentUser(c))
	respondTicket(c, ticket, err)
}

func (h *Handler) EscalateTicket(c *gin.Context) {
	ticket, err := h.service.Escalate(c.Param("id"))
	respondTicket(c, ticket, err)
}

func (h *Handler) ResolveTicket(c *gin.Context) {
	ticket, err := h.service.Resolve(c.Param("id"), currentUser(c))
	respondTicket(c, ticket, err)
}

func (h *Handler) CloseTicket(c *gin.Context) {
	ticket, err := h.service.Close(c.Param("id"), currentUser(c))
	respondTicket(c, ticket, err)
}

func (h *Handler) ListComments(c *gin.Context) {
	ticket, err := h.service.Get(c.Param("id"), currentUser(c))
	if err != nil {
		respondError(c, err)
		return
	}
	c.JSON(http.StatusOK, gin.H{"comments": ticket.Comments})
}

func (h *Handler) AddComment(c *gin.Context) {
	var body commentRequest
	if err := c.ShouldBindJSON(&body); err != nil {
		c.JSON(http.StatusBadRequest, gin.H{"error": err.Error()})
		return
	}
	comment, err := h.service.AddComment(c.Param("id"), currentUser(c), body.Text)
	if err != nil {
		respondError(c, err)
		return
	}
	c.JSON(http.StatusCreated, comment)
}

func (h *Handler) SetCapacity(c *gin.Context) {
	var request capacityRequest
	if c.BindJSON(&request) != nil {
		return
	}
	if err := h.service.SetCapacity(c.Param("id"), request.Capacity); err != nil {
		respondError(c, err)
		return
	}
	c.Status(http.StatusNoContent)
}

func respondTicket(c *gin.Context, ticket desk.Ticket, err error) {
	if err != nil {
		respondError(c, err)
		return
	}
	c.JSON(http.StatusOK, ticket)
}
