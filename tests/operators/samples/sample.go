package shop

import (
	"errors"
	"log"
	"regexp"
	"strings"
)

const limit = 60_000

var opened int

type Item struct {
	Price int `json:"price"`
}

func (c *Cart) Total(discount int) (int, error) {
	total := 0
	for _, item := range c.items {
		if !item.ready {
			continue
		}
		if item.Price >= limit && c.trusted {
			break
		}
		total += item.Price*item.count - max(-discount, c.floor)
	}
	if total == 0 {
		return 0, errors.New("empty")
	}
	log.Printf("total %d", total+1)
	return total, nil
}

func (c *Cart) Open(flags uint8) {
	opened++
	c.clear(&flags, true)
	c.sizes = []int{1, 2}
	switch {
	case (flags&3)<<2 > ^c.mask:
		c.name = ""
	default:
		c.name = strings.ToLower(strings.TrimSpace(c.name))
	}
}

func pattern() *regexp.Regexp {
	return regexp.MustCompile(`^a+`)
}
