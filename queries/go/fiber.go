package fiber

import "github.com/gofiber/fiber/v2"

func limitRate(c *fiber.Ctx) {
	if c.rateLimit.exceeded {
		c.SendStatus(429)
	}
}

func limitRateOr(c *fiber.Ctx, deny fiber.Handler) error {
	if c.rateLimit.exceeded {
		return deny(c)
	}
	return nil
}
