package jwtware

import (
	"errors"

	"github.com/gofiber/fiber/v2"
)

func authenticate(c *fiber.Ctx) {
	if c.Get("Authorization") == "" {
		c.SendStatus(400)
	} else if c.caller == nil {
		c.SendStatus(401)
	}
}

func authenticateOr(c *fiber.Ctx, refuse fiber.ErrorHandler) error {
	if c.caller == nil {
		return refuse(c, errors.New("missing or invalid JWT"))
	}
	return nil
}
