package syntax

// The methods here start after an opening bracket, and read the closing one.

func (p *parser) parenthesized() expr {
	if p.accept(")") {
		return expr{form: sequence}
	}
	if p.at("yield") {
		p.yieldOrExpressions()
		p.expect(")")
		return operation
	}
	awaits := len(p.awaits)
	first := p.starredOr(p.namedExpression)
	if p.acceptComprehension(first, ")") {
		p.awaits = p.awaits[:awaits]
		return operation
	}
	if first.form != starred && p.accept(")") {
		return first
	}
	if p.at(")") {
		p.fail("cannot use a starred expression here")
	}
	return p.restOfSequence(first, ")")
}

func (p *parser) list() expr {
	if p.accept("]") {
		return expr{form: sequence}
	}
	first := p.starredOr(p.namedExpression)
	if p.acceptComprehension(first, "]") {
		return operation
	}
	return p.restOfSequence(first, "]")
}

func (p *parser) restOfSequence(first expr, closing string) expr {
	items := expr{form: sequence}
	items.add(first)
	if p.accept(",") {
		p.commaList(closing, func() { items.add(p.starredOr(p.namedExpression)) })
	}
	p.closeList(closing)
	return items
}

func (p *parser) dictOrSet() {
	if !p.at("}") && !p.at("**") {
		first := p.starredOr(p.namedExpression)
		isDict := first.form != starred && p.accept(":")
		if isDict {
			p.expression()
		}
		switch {
		case p.acceptComprehension(first, "}"):
			return
		case !isDict:
			p.restOfSequence(first, "}")
			return
		case !p.accept(","):
			p.closeList("}")
			return
		}
	}
	p.commaList("}", func() {
		if p.accept("**") {
			p.arithmetic()
			return
		}
		p.expression()
		p.expect(":")
		p.expression()
	})
	p.closeList("}")
}

func (p *parser) atFor() bool {
	return p.at("for") || p.at("async") && p.peek(1).text == "for"
}

func (p *parser) acceptComprehension(element expr, closing string) bool {
	if !p.atFor() {
		return false
	}
	if element.form == starred {
		p.fail("iterable unpacking cannot be used in comprehension")
	}
	for p.atFor() {
		if p.accept("async") {
			p.needAsync("'async for'")
		}
		p.forTarget()
		p.logical()
		for p.accept("if") {
			p.logical()
		}
	}
	p.expect(closing)
	return true
}

// forTarget reads "for target in".
func (p *parser) forTarget() {
	p.expect("for")
	p.target(p.tupleOf(p.primary))
	p.expect("in")
}

func (p *parser) slices() {
	if p.at("]") {
		p.unexpected("an index")
	}
	p.commaList("]", func() {
		if p.accept("*") {
			p.expression()
			return
		}
		if !p.at(":") {
			p.namedExpression()
		}
		for range 2 {
			if p.accept(":") && p.atExpression() {
				p.expression()
			}
		}
	})
	p.closeList("]")
}

// call is what the arguments read so far allow to follow.
type call struct {
	keywords map[string]bool
	unpacked bool
}

func (p *parser) arguments() {
	c := call{keywords: map[string]bool{}}
	start, awaits := p.pos, len(p.awaits)
	for !p.at(")") {
		isFirst := p.pos == start
		if positional := p.argument(&c); p.atFor() {
			if !isFirst || !positional {
				p.fail("a generator expression must be parenthesized")
			}
			p.acceptComprehension(operation, ")")
			p.awaits = p.awaits[:awaits]
			return
		}
		if !p.accept(",") {
			break
		}
	}
	p.closeList(")")
}

func (p *parser) argument(c *call) (positional bool) {
	switch {
	case p.accept("**"):
		c.unpacked = true
	case p.accept("*"):
		if c.unpacked {
			p.fail("iterable argument unpacking follows keyword argument unpacking")
		}
	case p.is(name) && p.peek(1).text == "=":
		keyword := p.identifier()
		if c.keywords[keyword] {
			p.misplace("keyword argument repeated: %.40s", keyword)
		}
		c.keywords[keyword] = true
		p.pos++
	default:
		p.namedExpression()
		if c.unpacked || len(c.keywords) > 0 {
			p.fail("positional argument follows keyword argument")
		}
		return true
	}
	p.expression()
	return false
}
