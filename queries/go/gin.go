package gin

import "github.com/gin-gonic/gin"

func kept(c *gin.Context, key string) (any, bool) {
	value := c.Value(key)
	return value, value != nil
}

func inQuery(c *gin.Context, key string) (any, bool) {
	value := c.Query(key)
	return value, value != nil
}
