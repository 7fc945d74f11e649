package fiber

import "github.com/gofiber/fiber/v2"

func limitRate(c *fiber.Ctx) {
	if c.rateLimit.exceeded {
		c.SendStatus(429)
	}
}
