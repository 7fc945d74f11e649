package validation

import (
	"context"
	"regexp"
	"slices"

	validation "github.com/go-ozzo/ozzo-validation/v4"
)

// A field stands for its error, so that each rule cites the line of its own field.
func Field(value any, rules ...validation.Rule) error { return byEach(value, rules) }

func When(applies bool, rules ...validation.Rule) rule {
	return rule{isBrokenBy: func(value any) bool { return applies && byEach(value, rules) != nil }}
}

func ValidateStruct(subject any, fields ...error) error { return firstOf(fields) }

func ValidateStructWithContext(ctx context.Context, subject any, fields ...error) error {
	return firstOf(fields)
}

func Validate(value any, rules ...validation.Rule) error {
	if len(rules) == 0 {
		return value.Validate()
	}
	return byEach(value, rules)
}

func ValidateWithContext(ctx context.Context, value any, rules ...validation.Rule) error {
	if len(rules) == 0 {
		return value.Validate()
	}
	return byEach(value, rules)
}

func firstOf(faults []error) error {
	for _, err := range faults {
		if err != nil {
			return err
		}
	}
	return nil
}

func byEach(value any, rules []validation.Rule) error {
	for _, it := range rules {
		if err := it.Validate(value); err != nil {
			return err
		}
	}
	return nil
}

type rule struct {
	isBrokenBy func(value any) bool
}

func (r rule) Validate(value any) error {
	if r.isBrokenBy(value) {
		return validation.NewError("invalid", nil)
	}
	return nil
}

func (r rule) Error(message string) rule { return r }

func (r rule) When(applies bool) rule {
	return rule{isBrokenBy: func(value any) bool { return applies && r.isBrokenBy(value) }}
}

func required() rule { return rule{isBrokenBy: func(value any) bool { return value == "" }} }

func notNil() rule { return rule{isBrokenBy: func(value any) bool { return value == nil }} }

func nilOrNotEmpty() rule {
	return rule{isBrokenBy: func(value any) bool { return value != nil && value == "" }}
}

// The other rules let an empty value pass.

func Length(min, max int) rule {
	return rule{isBrokenBy: func(value any) bool {
		return min > 1 && value != "" && len(value) < min || max > 0 && len(value) > max
	}}
}

func RuneLength(min, max int) rule { return Length(min, max) }

func Min(min any) rule { return rule{isBrokenBy: func(value any) bool { return value != 0 && value < min }} }

func Max(max any) rule { return rule{isBrokenBy: func(value any) bool { return value > max }} }

func In(values ...any) rule {
	return rule{isBrokenBy: func(value any) bool { return value != "" && !slices.Contains(values, value) }}
}

func NotIn(values ...any) rule {
	return rule{isBrokenBy: func(value any) bool { return slices.Contains(values, value) }}
}

func Match(pattern *regexp.Regexp) rule {
	return rule{isBrokenBy: func(value any) bool { return value != "" && !pattern.MatchString(value) }}
}

func format() rule {
	return rule{isBrokenBy: func(value any) bool { return value != "" && !value.isValid() }}
}
