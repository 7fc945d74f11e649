// Package api exposes the support desk over HTTP.
package api

import (
	"errors"
	"net/http"

	"github.com/gin-gonic/gin"

	"example.com/helpdesk/internal/desk"
)

func NewRouter(service *desk.Service, sessions Sessions) *gin.Engine {
	h := &Handler{service: service}
	router := gin.Default()
	router.GET("/health", func(c *gin.Context) {
		c.JSON(http.StatusOK, gin.H{"status": "ok"})
	})

	v1 := router.Group("/api/v1", Authenticate(sessions))

	tickets := v1.Group("/tickets")
	tickets.GET("", h.ListTickets)
	tickets.POST("", h.OpenTicket)
	tickets.GET("/:id", h.GetTicket)
	tickets.POST("/:id/close", h.CloseTicket)
	tickets.GET("/:id/comments", h.ListComments)
	tickets.POST("/:id/comments", h.AddComment)

	staff := tickets.Group("/:id")
	staff.Use(RequireStaff)
	staff.POST("/claim", h.ClaimTicket)
	staff.POST("/escalate", h.EscalateTicket)
	staff.POST("/resolve", h.ResolveTicket)

	v1.PUT("/agents/:id/capacity", RequireRole(desk.RoleAdmin), h.SetCapacity)
	return router
}

func respondError(c *gin.Context, err error) {
	status := http.StatusInternalServerError
	switch {
	case errors.Is(err, desk.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, desk.ErrForbidden):
		status = http.StatusForbidden
	case errors.Is(err, desk.ErrWrongStatus), errors.Is(err, desk.ErrAtCapacity):
		status = http.StatusConflict
	case errors.Is(err, desk.ErrNoSubject):
		status = http.StatusUnprocessableEntity
	case errors.Is(err, desk.ErrTooManyOpen):
		status = http.StatusTooManyRequests
	case errors.Is(err, desk.ErrPagerDown):
		status = http.StatusBadGateway
	}
	c.JSON(status, gin.H{"error": err.Error()})
}
