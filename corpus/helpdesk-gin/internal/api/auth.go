package api

import (
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"example.com/helpdesk/internal/desk"
)

const userKey = "user"

type Sessions interface {
	UserByToken(token string) (desk.User, bool)
}

func Authenticate(sessions Sessions) gin.HandlerFunc {
	return func(c *gin.Context) {
		user, ok := sessions.UserByToken(strings.TrimPrefix(c.GetHeader("Authorization"), "Bearer "))
		if !ok {
			c.AbortWithStatusJSON(http.StatusUnauthorized, gin.H{"error": "sign in first"})
			return
		}
		c.Set(userKey, user)
	}
}

func RequireStaff(c *gin.Context) {
	if currentUser(c).Role == desk.RoleCustomer {
		c.AbortWithStatus(http.StatusForbidden)
	}
}

func RequireRole(role desk.Role) gin.HandlerFunc {
	return func(c *gin.Context) {
		if currentUser(c).Role != role {
			c.AbortWithStatus(http.StatusForbidden)
		}
	}
}

func currentUser(c *gin.Context) desk.User {
	return c.MustGet(userKey).(desk.User)
}
